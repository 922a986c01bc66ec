package dev.larder.server.cluster;

import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.EffectSink;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Slots;
import dev.larder.engine.keyspace.SnapshotSink;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.snapshot.Instalments;
import dev.larder.resp.RequestParser;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.store.Bytes;
import dev.larder.store.MemoryRefusedException;

/// What a source has to send: the keys of some slots as they were at one instant, and then each
/// effect on those slots. Its methods need the engine lock.
final class Outflow implements SnapshotSink, EffectSink, AutoCloseable {
  private static final int WALK_AHEAD_BYTES = 512 << 10;

  /// Requests, and their number.
  static final class Parcel implements AutoCloseable {
    final RespBuffer bytes = new RespBuffer();
    long requests;

    @Override
    public void close() {
      bytes.close();
    }
  }

  private final Context context;
  private final SlotSet slots;
  private final RequestParser parser = new RequestParser();
  private final MemoryLink link = new MemoryLink();
  private final Bytes view = new Bytes();
  private final Session reader;
  private final Batch batch;
  private final Instalments instalments;
  private Parcel keys = new Parcel();
  private Parcel effects = new Parcel();
  private long cursorInLarge = Codec.START;
  private long keysAtStart;
  private long keysWalked;
  private boolean walked;
  private String problem = "";

  Outflow(Context context, SlotSet slots) {
    this.context = context;
    this.slots = slots;
    reader = context.engine().sessions().unlisted(link);
    // Effects have the commands' own names, whatever rename-command says.
    reader.replaying = true;
    instalments = new Instalments(context.engine().rdb(), this::nextRequest);
    batch = context.engine().runner().newNestedBatch();
    parser.limit(Long.MAX_VALUE, true);
    context.keyspace().snapshots().request(this);
  }

  /// The next requests, which the caller closes. Effects come only after all keys, since one may
  /// read a key that it does not change.
  Parcel take() {
    Parcel taken = keys;
    if (walked && keys.requests == 0) {
      taken = effects;
      effects = new Parcel();
    } else {
      keys = new Parcel();
    }
    return taken;
  }

  boolean hasOnlyEffects() {
    return walked && keys.requests == 0;
  }

  long effectBytes() {
    return effects.bytes.written();
  }

  int percentWalked() {
    return walked ? 100 : (int) (100 * keysWalked / Math.max(1, keysAtStart));
  }

  /// For when nobody can [#take] the keys until the walk has ended.
  void leaveWalkIfBusy() {
    if (!walked && isBusy()) {
      context.keyspace().snapshots().cancel(this);
      problem = "the source had to write a snapshot while all clients waited";
    }
  }

  /// Why it is not whole, or empty.
  String problem() {
    return problem;
  }

  @Override
  public void begin() {
    keysAtStart = context.keysIn(slots);
    context.keyspace().effects().subscribe(this);
  }

  @Override
  public void accept(int database, long entry) {
    long cursor = Codec.START;
    do {
      cursor = writePart(entry, cursor);
    } while (cursor != Codec.START);
  }

  @Override
  public boolean acceptSlice(int database, long entry) {
    cursorInLarge = writePart(entry, cursorInLarge);
    return cursorInLarge == Codec.START;
  }

  /// The target serves nothing before the end, so transactions need not stay whole.
  @Override
  public void accept(long address, long bytes) {
    long limit = context.server().effectiveReplicaOutputLimit().hardBytes();
    if (limit > 0 && effectBytes() > limit) {
      problem = "writes outran the move by more than the replicas' client-output-buffer-limit";
    }
    try {
      for (long at = address; at < address + bytes && problem.isEmpty(); ) {
        at = sift(at, address + bytes);
      }
    } catch (MemoryRefusedException e) {
      fail(e);
    }
  }

  @Override
  public boolean isBusy() {
    return keys.bytes.written() >= WALK_AHEAD_BYTES;
  }

  /// A slow target fails the move, and never stops writers.
  @Override
  public boolean isFull() {
    return false;
  }

  @Override
  public void end() {
    walked = true;
  }

  @Override
  public void fail(Throwable cause) {
    problem = String.valueOf(cause.getMessage());
  }

  @Override
  public void close() {
    context.keyspace().snapshots().cancel(this);
    context.keyspace().effects().unsubscribe(this);
    keys.close();
    effects.close();
    instalments.close();
    batch.close();
    link.close();
  }

  /// Returns where to go on from, or [Codec#START] once nothing is left of the entry.
  private long writePart(long entry, long cursor) {
    if (!slots.contains(Slots.of(Entry.key(entry, view)))) {
      return Codec.START;
    }
    keysWalked += cursor == Codec.START ? 1 : 0;
    if (cursor != Codec.START || instalments.suit(entry)) {
      return instalments.write(entry, cursor);
    }
    try {
      context.engine().rdb().payloads().writeRestoration(entry, nextRequest());
    } catch (CommandException tooLarge) {
      fail(tooLarge);
    }
    return Codec.START;
  }

  private RespWriter nextRequest() {
    keys.requests++;
    return keys.bytes;
  }

  /// Keeps one request if it concerns the slots, and returns where the next starts.
  private long sift(long start, long end) {
    batch.clear();
    long next = parser.parse(start, end, batch.requests());
    batch.accept(reader);
    Call call = batch.call(0);
    int slot = batch.command(0) == null ? Slots.CROSSED : call.slot();
    if (slot == Slots.CROSSED || call.word(0).is("FLUSHALL") || call.word(0).is("FLUSHDB")) {
      problem = "the source ran " + call.word(0);
    } else if (slot != Slots.NONE && slots.contains(slot)) {
      effects.bytes.raw(start, next - start);
      effects.requests++;
    }
    return next;
  }
}
