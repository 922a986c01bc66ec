package dev.larder.engine.snapshot;

import dev.larder.engine.collection.Spelling;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;

/// Spells a large value as ordinary writes of bounded size, so that neither the server that sends
/// it nor the one that replays them stalls, or needs room for a second copy.
///
/// A collection's members are read back from the slices that its [Codec] writes.
public final class Instalments implements AutoCloseable {
  private static final Set<Form> DIVISIBLE =
      EnumSet.of(
          Form.STRING,
          Form.LIST_OF_LISTPACKS,
          Form.SET,
          Form.SORTED_SET,
          Form.HASH,
          Form.TIMED_HASH);

  private final Rdb rdb;
  private final Supplier<RespWriter> requests;
  private final RdbOutput slice = new RdbOutput();
  private final RespBuffer members = new RespBuffer();
  private final NativeBuffer name = new NativeBuffer();
  private final Bytes key = new Bytes();
  private final Bytes view = new Bytes();

  /// @param requests is asked once for each request, and gives where to write that
  public Instalments(Rdb rdb, Supplier<RespWriter> requests) {
    this.rdb = rdb;
    this.requests = requests;
  }

  /// Whether a value is large, and of a kind that plain writes can rebuild.
  public boolean suit(long entry) {
    long bytes = Entry.ownsBlocks(entry) ? rdb.keyspace.bytesOf(entry) : Entry.valueBytes(entry);
    return bytes > Snapshots.LARGE_BYTES
        && DIVISIBLE.contains(rdb.codec(Entry.type(entry)).formOf(entry));
  }

  /// Writes the next part, for a server that lacks the key. The cursor is as for [Codec#write].
  public long write(long entry, long cursor) {
    Entry.key(entry, key);
    Codec codec = rdb.codec(Entry.type(entry));
    long next =
        codec.formOf(entry) == Form.STRING
            ? writeRange(Entry.value(entry, view), cursor)
            : writeMembers(codec, entry, cursor);
    if (next == Codec.START && Entry.deadline(entry) != Deadline.NONE) {
      begin("PEXPIREAT", 1).bulkDecimal(Entry.deadline(entry));
    }
    return next;
  }

  @Override
  public void close() {
    slice.close();
    members.close();
    name.close();
  }

  /// From the end backwards, so that the first request gives the string its full length.
  private long writeRange(Bytes value, long bytesDone) {
    long end = value.length() - bytesDone;
    long start = Math.max(0, end - Codec.SLICE_BYTES);
    RespWriter request = begin("SETRANGE", 2);
    request.bulkDecimal(start);
    request.bulk(value.address() + start, (int) (end - start));
    return start == 0 ? Codec.START : value.length() - start;
  }

  private long writeMembers(Codec codec, long entry, long cursor) {
    Form form = codec.formOf(entry);
    slice.buffer().clear();
    long next = codec.write(entry, cursor, slice);
    int words = 0;
    members.clear();
    try (RdbInput in = open(form, cursor)) {
      while (in.remaining() > 0) {
        words += copyMember(form, in);
      }
    }
    if (words > 0) {
      begin(adderOf(form), words).raw(members.address(), members.written());
    }
    if (form == Form.TIMED_HASH) {
      writeFieldDeadlines(entry, cursor);
    }
    return next;
  }

  /// Leaves out the header that the first slice has.
  private RdbInput open(Form form, long cursor) {
    RdbInput in = RdbInput.of(slice.buffer().address(), slice.buffer().size());
    if (cursor == Codec.START) {
      if (form == Form.TIMED_HASH) {
        in.int64();
      }
      in.number();
    }
    return in;
  }

  private static String adderOf(Form form) {
    return switch (form) {
      case LIST_OF_LISTPACKS -> "RPUSH";
      case SET -> "SADD";
      case SORTED_SET -> "ZADD";
      default -> "HSET";
    };
  }

  /// Returns the number of words that it has added to [#members].
  private int copyMember(Form form, RdbInput in) {
    return switch (form) {
      case LIST_OF_LISTPACKS -> {
        in.number();
        long pack = in.string().address();
        int elements = 0;
        for (long at = Listpack.first(pack); at < Listpack.end(pack); at = Element.next(at)) {
          Spelling.reply(at, view, members);
          elements++;
        }
        yield elements;
      }
      case SET -> {
        members.bulk(in.string());
        yield 1;
      }
      case SORTED_SET -> {
        Bytes member = in.string(name);
        members.bulkFloating(in.float64());
        members.bulk(member);
        yield 2;
      }
      default -> {
        if (form == Form.TIMED_HASH) {
          in.number();
        }
        members.bulk(in.string());
        members.bulk(in.string());
        yield 2;
      }
    };
  }

  private void writeFieldDeadlines(long entry, long cursor) {
    long earliest = Entry.partsDueAt(entry) - 1;
    try (RdbInput in = open(Form.TIMED_HASH, cursor)) {
      while (in.remaining() > 0) {
        long offset = in.number();
        Bytes field = in.string();
        if (offset != 0) {
          RespWriter request = begin("HPEXPIREAT", 4);
          request.bulkDecimal(earliest + offset - 1);
          request.bulk("FIELDS");
          request.bulkDecimal(1);
          request.bulk(field);
        }
        in.string();
      }
    }
  }

  private RespWriter begin(String command, int wordsAfterKey) {
    RespWriter request = requests.get();
    request.array(2L + wordsAfterKey);
    request.bulk(command);
    request.bulk(key);
    return request;
  }
}
