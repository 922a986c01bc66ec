package dev.larder.cli.importer;

import dev.larder.engine.Engine;
import dev.larder.engine.LocalClient;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RequestParser;
import dev.larder.resp.Requests;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import java.util.Locale;
import java.util.Set;

/// Sends each write of one connection's replication stream to the primary that has its slot.
final class Forwarder implements AutoCloseable {
  private static final int TURN_BYTES = 512 << 10;

  /// Expiry and eviction come as these, so they do not show that clients are at work.
  private static final Set<String> REMOVALS = Set.of("DEL", "UNLINK", "HDEL");

  /// What has been received.
  final NativeBuffer input = new NativeBuffer();

  private final SlotSet slots;
  private final Outlets outlets;
  private final Runnable onWrite;
  private final RequestParser scout = new RequestParser();
  private final RequestParser parser = new RequestParser();
  private final Requests scouted = new Requests();
  private final Bytes view = new Bytes();
  private final LocalClient client;
  private final Batch batch;

  /// Places in the input: up to the first it has been forwarded, and up to the second it is known
  /// to hold whole requests.
  private long forwarded;

  private long scoutedTo;
  private boolean scoutInTransaction;
  private boolean questioned;

  /// @param engine knows each command's keys, and keeps the shard's functions
  /// @param onWrite runs for each write that a client must have made
  Forwarder(Engine engine, SlotSet slots, Outlets outlets, Runnable onWrite) {
    this.slots = slots;
    this.outlets = outlets;
    this.onWrite = onWrite;
    client = new LocalClient(engine, "import");
    client.session().replaying = true;
    batch = engine.newBatch();
    scout.limit(Long.MAX_VALUE, true);
    parser.limit(Long.MAX_VALUE, true);
  }

  /// Forwards some whole transactions, waits until they have run, and returns their bytes.
  long forwardSome() {
    long start = forwarded;
    long end = scoutAhead();
    while (forwarded < end) {
      forwardNext();
    }
    outlets.flush();
    if (forwarded > input.size() / 2) {
      input.dropFront(forwarded);
      scoutedTo -= forwarded;
      forwarded = 0;
    }
    return end - start;
  }

  /// Whether the primary has asked for an acknowledgement since the last call.
  boolean wasQuestioned() {
    boolean was = questioned;
    questioned = false;
    return was;
  }

  @Override
  public void close() {
    batch.close();
    client.close();
    scouted.close();
    input.close();
  }

  /// A stream may break off inside a transaction, which the next primary may never have had.
  private long scoutAhead() {
    long base = input.address();
    long end = forwarded;
    while (scoutedTo < input.size() && end - forwarded < TURN_BYTES) {
      scouted.clear();
      long next = scout.parse(base + scoutedTo, base + input.size(), scouted);
      if (next == RequestParser.INCOMPLETE) {
        break;
      }
      scoutedTo = next - base;
      if (scouted.size() > 0) {
        Bytes name = scouted.word(0, view);
        scoutInTransaction = name.is("MULTI") || (scoutInTransaction && !name.is("EXEC"));
      }
      end = scoutInTransaction ? end : scoutedTo;
    }
    return end;
  }

  private void forwardNext() {
    long start = input.address() + forwarded;
    batch.clear();
    long bytes = parser.parse(start, input.address() + input.size(), batch.requests()) - start;
    forwarded += bytes;
    if (batch.requests().size() == 0) {
      return;
    }
    batch.accept(client.session());
    String name = batch.requests().word(0, view).text().toUpperCase(Locale.ROOT);
    switch (name) {
      case "PING", "PUBLISH", "SPUBLISH", "SCRIPT" -> {}
      case "REPLCONF" -> questioned = true;
      case "SELECT" -> requireFirstDatabase(batch.call(0));
      case "MULTI" -> outlets.beginTransaction();
      case "EXEC" -> outlets.endTransaction();
      case "FLUSHALL", "FLUSHDB" -> outlets.empty(slots);
      case "FUNCTION" -> runHere(batch.call(0));
      case "RESTORE-ASKING" -> throw ImportFailure.resharded("a key has come from another node");
      default -> {
        outlets.next(slotOf(name)).raw(start, bytes);
        if (!REMOVALS.contains(name)) {
          onWrite.run();
        }
      }
    }
  }

  private int slotOf(String name) {
    Command command = batch.command(0);
    int slot =
        command == null || !command.accepts(batch.requests().wordCount(0))
            ? Slots.NONE
            : batch.call(0).slot();
    if (slot < 0) {
      throw new ImportFailure(
          "The source has run " + Legible.spell(name) + ", which Larder cannot repeat");
    }
    if (!slots.contains(slot)) {
      throw ImportFailure.resharded("slot " + slot + " is written to on another shard than it was");
    }
    return slot;
  }

  private static void requireFirstDatabase(Call select) {
    if (!select.word(1).is("0")) {
      throw ImportFailure.otherDatabase();
    }
  }

  private void runHere(Call call) {
    Reply reply = client.call(call.words().toArray(String[]::new));
    if (reply.isError()) {
      throw new ImportFailure(
          "Larder refuses a change of the source's functions: " + Legible.spell(reply.asText()));
    }
  }
}
