package dev.larder.cli.importer;

import dev.larder.engine.Engine;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Slots;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.script.Libraries;
import dev.larder.engine.snapshot.Instalments;
import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.snapshot.SnapshotReader;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// Sends the keys of a shard's snapshot to the target. They pass through an engine a slice at a
/// time, so it takes no more memory than its largest value. The functions stay in the engine.
final class SnapshotCopy implements AutoCloseable {
  private final Engine engine;
  private final SlotSet slots;
  private final Outlets outlets;
  private final SnapshotReader reader;
  private final Instalments instalments;
  private final LongList entries = new LongList();
  private final Bytes key = new Bytes();
  private int slot;

  SnapshotCopy(Engine engine, Path file, SlotSet slots, Outlets outlets) throws IOException {
    this.engine = engine;
    this.slots = slots;
    this.outlets = outlets;
    engine.scripting().libraries().restore(List.of(), Libraries.Policy.FLUSH, true);
    // A key that looks expired here may be made persistent by the writes that follow.
    reader = new SnapshotReader(engine, file, RdbLoader.Mode.ALL_KEYS);
    instalments = new Instalments(engine.rdb(), () -> outlets.next(slot));
  }

  /// Copies the next keys, and tells whether there are more.
  boolean copySome() {
    boolean more = loadSome();
    if (inventory().highestDatabase > 0) {
      throw ImportFailure.otherDatabase();
    }
    Keyspace keyspace = engine.keyspace();
    entries.clear();
    long cursor = IndexWalker.START;
    do {
      cursor = keyspace.database(0).walker().collect(cursor, entries);
    } while (cursor != IndexWalker.START);
    entries.stream().forEach(this::send);
    keyspace.flush(keyspace.databases(), false);
    outlets.flush();
    return more;
  }

  /// Of what has been copied so far.
  Inventory inventory() {
    return reader.inventory();
  }

  /// From 0 to 1.
  double share() {
    return (double) reader.position() / reader.fileBytes();
  }

  @Override
  public void close() throws IOException {
    instalments.close();
    reader.close();
  }

  /// Another snapshot would hold the same, so it is not asked for.
  private boolean loadSome() {
    try {
      return reader.loadSome();
    } catch (IOException e) {
      throw new ImportFailure("The source's snapshot is refused. " + e.getMessage());
    }
  }

  private void send(long entry) {
    slot = Slots.of(Entry.key(entry, key));
    if (!slots.contains(slot)) {
      throw ImportFailure.resharded("a key of slot " + slot + " is on a shard that lacks the slot");
    }
    if (!instalments.suit(entry)) {
      engine.rdb().payloads().writeRestoration(entry, outlets.next(slot));
      return;
    }
    long cursor = Codec.START;
    do {
      cursor = instalments.write(entry, cursor);
      outlets.flush();
    } while (cursor != Codec.START);
  }
}
