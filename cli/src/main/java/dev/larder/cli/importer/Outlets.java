package dev.larder.cli.importer;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.RespWriter;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// One thread's connections to all primaries of the target.
final class Outlets implements AutoCloseable {
  private final List<Outlet> all;
  private final Outlet[] bySlot = new Outlet[Slots.COUNT];
  private final Set<Outlet> enlisted = new HashSet<>();
  private boolean inTransaction;

  /// @param name tells this import from others
  Outlets(SlotMap map, NodeLink.Pass pass, String name) {
    all = map.shards().stream().map(Outlet::new).toList();
    try {
      for (Outlet outlet : all) {
        outlet.open(pass, name);
        outlet.shard.slots().stream().forEach(slot -> bySlot[slot] = outlet);
      }
    } catch (ImportFailure e) {
      close();
      throw e;
    }
  }

  List<Outlet> all() {
    return all;
  }

  /// Where to write one request for a slot.
  RespWriter next(int slot) {
    Outlet outlet = requireNonNull(bySlot[slot]);
    if (inTransaction && enlisted.add(outlet)) {
      outlet.add(List.of("MULTI"));
    }
    return outlet.next();
  }

  /// A script may write to several slots. Each primary gets its part as one transaction.
  void beginTransaction() {
    inTransaction = true;
  }

  void endTransaction() {
    enlisted.forEach(outlet -> outlet.add(List.of("EXEC")));
    enlisted.clear();
    inTransaction = false;
  }

  /// Returns once all requests so far have been run, or queued in a transaction.
  void flush() {
    all.forEach(Outlet::send);
    all.forEach(Outlet::confirm);
  }

  void tellAll(List<List<String>> requests) {
    all.forEach(outlet -> requests.forEach(outlet::add));
    flush();
  }

  /// Keeps the connections from counting as idle, and finds out if one is no longer welcome.
  void ping() {
    tellAll(List.of(List.of("PING")));
  }

  /// Removes the keys of some slots. It cuts a transaction in two.
  void empty(SlotSet slots) {
    boolean resuming = inTransaction;
    endTransaction();
    all.forEach(outlet -> outlet.empty(slots));
    inTransaction = resuming;
  }

  @Override
  public void close() {
    all.forEach(Outlet::close);
  }
}
