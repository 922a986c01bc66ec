package dev.larder.cli.importer;

import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.store.Memory;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One thread's connection to a primary of the target. Any error there is an [ImportFailure].
final class Outlet implements AutoCloseable {
  private static final int WRITE_BYTES = 256 << 10;

  final SlotMap.Shard shard;
  private final NodeLink link = new NodeLink();
  private final RespBuffer unsent = new RespBuffer();
  private long unconfirmed;

  Outlet(SlotMap.Shard shard) {
    this.shard = shard;
  }

  /// @param name tells this import from others
  void open(NodeLink.Pass pass, String name) {
    try {
      link.open(shard.primary().address(), pass);
    } catch (IOException e) {
      throw failure(e.getMessage());
    }
    call("CLUSTER", "INGEST", name, shard.slots().toString());
  }

  /// Where to write one request.
  RespWriter next() {
    unconfirmed++;
    return unsent;
  }

  void add(List<String> request) {
    next().array(request.size());
    request.forEach(unsent::bulk);
  }

  void send() {
    try {
      for (long sent = 0; sent < unsent.written(); sent += WRITE_BYTES) {
        int bytes = (int) Math.min(WRITE_BYTES, unsent.written() - sent);
        link.send(Memory.getBytes(unsent.address() + sent, bytes));
      }
      unsent.clear();
    } catch (IOException e) {
      throw failure(e.getMessage());
    }
  }

  /// Waits for the replies to all that has been sent.
  void confirm() {
    while (unconfirmed > 0) {
      receive();
    }
  }

  Reply call(String... request) {
    send();
    confirm();
    add(List.of(request));
    send();
    return receive();
  }

  /// Removes the keys that it has in some slots.
  void empty(SlotSet slots) {
    if (shard.slots().minus(slots).equals(shard.slots())) {
      return;
    }
    String cursor = "0";
    do {
      List<Reply> page = call("SCAN", cursor, "COUNT", "5000").asList();
      cursor = page.getFirst().asText();
      page.getLast().asList().stream()
          .map(Reply::asText)
          .filter(key -> slots.contains(Slots.of(key)))
          .forEach(key -> add(List.of("UNLINK", key)));
    } while (!cursor.equals("0"));
  }

  @Override
  public void close() {
    link.close();
    unsent.close();
  }

  /// A command that fails in a transaction shows only inside the reply to `EXEC`.
  private Reply receive() {
    Reply reply;
    try {
      reply = link.receive();
    } catch (IOException e) {
      throw failure(e.getMessage());
    }
    unconfirmed--;
    if (reply.elements() != null) {
      for (Reply part : reply.asList()) {
        if (part.isError()) {
          throw failure(part.asText());
        }
      }
    }
    return reply;
  }

  private ImportFailure failure(@Nullable String reason) {
    return new ImportFailure(
        "Cannot import into "
            + shard.primary().address()
            + ": "
            + Legible.spell(String.valueOf(reason)));
  }
}
