package dev.larder.server.cluster;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.Call;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Finds the keys of a slot. No index has them, so it walks through all keys while others' requests
/// go on.
final class SlotSearches {
  private static final int SEGMENTS_PER_SLICE = 8;

  private final Context context;
  private final List<Search> running = new ArrayList<>();
  private final LongList entries = new LongList();
  private final Bytes key = new Bytes();

  SlotSearches(Context context) {
    this.context = context;
  }

  void answer(Call call, int slot, long most) {
    var search = new Search(call.session(), slot, Math.min(most, call.database().keysIn(slot)));
    while (search.advance()) {
      if (call.mayBlock()) {
        running.add(search);
        suspensions().suspend(call.session(), Suspensions.NEVER, search);
        return;
      }
    }
    search.write(call.reply());
  }

  /// Does a slice, and tells whether there is more to do.
  boolean work() {
    if (!running.isEmpty() && !running.getFirst().advance()) {
      Search done = running.getFirst();
      suspensions().answer(done.session, done::write);
    }
    return !running.isEmpty();
  }

  private Suspensions suspensions() {
    return context.engine().sessions().suspensions();
  }

  private final class Search implements Suspensions.Cause {
    private final Set<String> found = new HashSet<>();
    private final Session session;
    private final int slot;
    private final long wanted;
    private long cursor = IndexWalker.START;

    Search(Session session, int slot, long wanted) {
      this.session = session;
      this.slot = slot;
      this.wanted = wanted;
    }

    boolean advance() {
      for (int step = 0; step < SEGMENTS_PER_SLICE; step++) {
        cursor = context.database().walker().collect(cursor, entries.clear());
        for (int i = 0; i < entries.size() && found.size() < wanted; i++) {
          if (Slots.of(Entry.key(entries.get(i), key)) == slot) {
            found.add(key.text());
          }
        }
        if (cursor == IndexWalker.START || found.size() == wanted) {
          return false;
        }
      }
      return true;
    }

    void write(RespWriter reply) {
      reply.array(found.size());
      found.forEach(reply::bulk);
    }

    @Override
    public void timeOut(RespWriter reply) {
      write(reply);
    }

    @Override
    public void end() {
      running.remove(this);
    }
  }
}
