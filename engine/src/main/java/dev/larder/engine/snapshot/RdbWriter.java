package dev.larder.engine.snapshot;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.larder.engine.info.Versions;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.SnapshotSink;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Crc64;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// Encodes a snapshot, and hands it on in chunks.
///
/// While a large value is written in slices, entries that are about to change cannot go between
/// them, and holding them back would take memory or stop writers. They go into a second [Part]. The
/// snapshot is the first part, the second, and then a [#trailer].
public final class RdbWriter implements SnapshotSink, AutoCloseable {
  public enum Part {
    FIRST,
    SECOND
  }

  /// Takes the chunks. It is called under the engine lock, and must not wait.
  public interface Destination {
    /// The snapshot's instant has come. Returns any properties to note in it, such as `repl-id`.
    Map<String, String> begin();

    /// The version to write, unless the data needs a later one.
    default int version() {
      return Form.COMMON_VERSION;
    }

    /// Takes a buffer over, and gives an empty one in its place.
    NativeBuffer exchange(Part part, NativeBuffer chunk);

    /// The bytes that it has taken and not yet passed on.
    long backlogBytes();

    void end();

    /// The snapshot will not be finished.
    void fail(Throwable cause);
  }

  private static final int CHUNK_BYTES = 256 << 10;

  /// The walk rests at this backlog, which leaves the rest of the allowance to writers.
  private static final long WALK_BACKLOG_BYTES = 2 << 20;

  private static final long LEAST_ALLOWANCE_BYTES = 4 << 20;
  private static final int DATA_BYTES_PER_ALLOWED_BYTE = 40;
  private static final int NO_DATABASE = -1;

  private record Sizes(long keys, long deadlines) {}

  private final Rdb rdb;
  private final Destination destination;
  private final Track first = new Track(Part.FIRST);
  private final Track second = new Track(Part.SECOND);
  private final Map<Integer, Sizes> unstatedSizes = new HashMap<>();
  private final Bytes key = new Bytes();
  private long allowanceBytes = LEAST_ALLOWANCE_BYTES;
  private long cursor = Codec.START;
  private long keysWritten;

  /// Has taken over from [#cursor], if the large value has been asked to change.
  private @Nullable EditedValue edited;

  RdbWriter(Rdb rdb, Destination destination) {
    this.rdb = rdb;
    this.destination = destination;
  }

  /// The last bytes of a snapshot, given the [Crc64] of all before them or none to go without.
  public static byte[] trailer(OptionalLong checksum) {
    return ByteBuffer.allocate(1 + Long.BYTES)
        .order(LITTLE_ENDIAN)
        .put((byte) Opcode.END)
        .putLong(checksum.isPresent() ? Crc64.update(checksum.getAsLong(), Opcode.END) : 0)
        .array();
  }

  public long keysWritten() {
    return keysWritten;
  }

  @Override
  public void begin() {
    long usedBytes = rdb.keyspace.allocator().usedBytes();
    allowanceBytes = Math.max(allowanceBytes, usedBytes / DATA_BYTES_PER_ALLOWED_BYTE);
    int version = destination.version();
    for (Database database : rdb.keyspace.databases()) {
      unstatedSizes.put(database.number(), new Sizes(database.size(), database.keysWithDeadline()));
      version = database.keysWithPartsDue() > 0 ? Form.TIMED_HASH_VERSION : version;
    }
    first.out.setVersion(version);
    second.out.setVersion(version);
    first.out.buffer().append(("REDIS00" + version).getBytes(ISO_8859_1));
    writeProperty("redis-ver", Versions.REDIS);
    writeProperty("larder-ver", Versions.LARDER);
    writeProperty("redis-bits", "64");
    writeProperty("ctime", Long.toString(rdb.keyspace.now() / 1000));
    writeProperty("used-mem", Long.toString(usedBytes));
    destination.begin().forEach(this::writeProperty);
    rdb.writeLibraries(first.out);
    first.out.setCompressing(rdb.settings.rdbCompression);
    second.out.setCompressing(rdb.settings.rdbCompression);
  }

  @Override
  public void accept(int database, long entry) {
    Track track = cursor == Codec.START ? first : second;
    Codec codec = track.startEntry(database, entry);
    long next = Codec.START;
    do {
      next = track.writeSlice(codec, entry, next);
    } while (next != Codec.START);
  }

  @Override
  public boolean acceptSlice(int database, long entry) {
    if (edited != null) {
      boolean more = edited.writeSlice(first.out);
      first.handOnIfFull();
      if (!more) {
        endEdits();
      }
      return !more;
    }
    Codec codec =
        cursor == Codec.START ? first.startEntry(database, entry) : rdb.codec(Entry.type(entry));
    cursor = first.writeSlice(codec, entry, cursor);
    return cursor == Codec.START;
  }

  @Override
  public boolean allowEdits(long entry) {
    if (edited == null && cursor != Codec.START) {
      edited =
          rdb.codec(Entry.type(entry))
              .remainder(entry, cursor)
              .map(remainder -> new EditedValue(remainder, rdb.keyspace.hasher()))
              .orElse(null);
    }
    return edited != null;
  }

  @Override
  public boolean hasRoomForEdits() {
    return edited == null || edited.bytes() < allowanceBytes;
  }

  @Override
  public void beforeEdit(Bytes member) {
    requireNonNull(edited).beforeEdit(member, first.out);
    first.handOnIfFull();
  }

  @Override
  public boolean isBusy() {
    return destination.backlogBytes() >= WALK_BACKLOG_BYTES;
  }

  @Override
  public boolean isFull() {
    return destination.backlogBytes() >= allowanceBytes;
  }

  @Override
  public void end() {
    first.handOn();
    second.handOn();
    destination.end();
  }

  @Override
  public void fail(Throwable cause) {
    destination.fail(cause);
  }

  @Override
  public void close() {
    endEdits();
    first.out.close();
    second.out.close();
  }

  private void endEdits() {
    if (edited != null) {
      edited.close();
      edited = null;
      cursor = Codec.START;
    }
  }

  private void writeProperty(String name, String value) {
    first.out.int8(Opcode.PROPERTY);
    first.out.string(name);
    first.out.string(value);
  }

  /// Writes one part.
  private final class Track {
    private final RdbOutput out = new RdbOutput();
    private final Part part;
    private int selected = NO_DATABASE;

    Track(Part part) {
      this.part = part;
    }

    Codec startEntry(int database, long entry) {
      if (database != selected) {
        select(database);
      }
      long deadline = Entry.deadline(entry);
      if (deadline != Deadline.NONE) {
        out.int8(Opcode.DEADLINE_MILLIS);
        out.int64(deadline);
      }
      if (rdb.ranksByFrequency()) {
        out.int8(Opcode.FREQUENCY);
        out.int8(rdb.frequency.applyAsInt(entry));
      }
      Codec codec = rdb.codec(Entry.type(entry));
      out.int8(out.formFor(codec.formOf(entry)).code());
      out.string(Entry.key(entry, key));
      keysWritten++;
      return codec;
    }

    long writeSlice(Codec codec, long entry, long from) {
      long next = codec.write(entry, from, out);
      handOnIfFull();
      return next;
    }

    void handOnIfFull() {
      if (out.buffer().size() >= CHUNK_BYTES) {
        handOn();
      }
    }

    void handOn() {
      if (out.buffer().size() > 0) {
        out.continueIn(destination.exchange(part, out.buffer()));
      }
    }

    private void select(int database) {
      selected = database;
      out.int8(Opcode.DATABASE);
      out.number(database);
      Sizes sizes = unstatedSizes.remove(database);
      if (sizes != null) {
        out.int8(Opcode.DATABASE_SIZES);
        out.number(sizes.keys());
        out.number(sizes.deadlines());
      }
    }
  }
}
