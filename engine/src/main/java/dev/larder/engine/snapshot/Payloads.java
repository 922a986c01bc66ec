package dev.larder.engine.snapshot;

import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Crc64;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.util.function.Consumer;

/// A value, or the libraries of functions, as one string that another server can take in.
///
///     | content, as in a snapshot | version: 2 | checksum: 8 |
public final class Payloads implements AutoCloseable {
  private static final int FOOTER_BYTES = Short.BYTES + Long.BYTES;

  private final Rdb rdb;
  private final RdbOutput out = new RdbOutput();
  private final Bytes view = new Bytes();

  Payloads(Rdb rdb) {
    this.rdb = rdb;
  }

  /// Writes, as a bulk string, the payload that `RESTORE` takes.
  public void writeValue(long entry, RespWriter to) {
    Codec codec = rdb.codec(Entry.type(entry));
    Form form = codec.formOf(entry);
    write(
        form == Form.TIMED_HASH ? Form.TIMED_HASH_VERSION : Form.COMMON_VERSION,
        to,
        content -> {
          content.int8(form.code());
          long cursor = Codec.START;
          do {
            cursor = codec.write(entry, cursor, content);
          } while (cursor != Codec.START);
        });
  }

  /// Writes a request that creates the entry on another server, with its deadline.
  public void writeRestoration(long entry, RespWriter request) {
    long deadline = Entry.deadline(entry);
    if (Entry.is(entry, TypeCode.STRING)) {
      request.array(deadline == Deadline.NONE ? 3 : 5);
      request.bulk("SET");
      request.bulk(Entry.key(entry, view));
      request.bulk(Entry.value(entry, view));
      if (deadline != Deadline.NONE) {
        request.bulk("PXAT");
        request.bulkDecimal(deadline);
      }
    } else {
      request.array(5);
      request.bulk("RESTORE");
      request.bulk(Entry.key(entry, view));
      request.bulkDecimal(deadline == Deadline.NONE ? 0 : deadline);
      writeValue(entry, request);
      request.bulk("ABSTTL");
    }
  }

  @Override
  public void close() {
    out.close();
  }

  void writeLibraries(RespWriter to) {
    write(Form.COMMON_VERSION, to, rdb::writeLibraries);
  }

  /// Checks a payload's checksum, and gives its RDB version.
  static int verify(Bytes payload) {
    long checksum = payload.address() + payload.length() - Long.BYTES;
    if (payload.length() < FOOTER_BYTES
        || Memory.getLong(checksum)
            != Crc64.update(0, payload.address(), checksum - payload.address())) {
      throw new CommandException("DUMP payload version or checksum are wrong");
    }
    return Memory.getUnsignedShort(checksum - Short.BYTES);
  }

  /// Of a payload that has been [verified][#verify].
  static RdbInput contentOf(Bytes payload) {
    return RdbInput.of(payload.address(), payload.length() - FOOTER_BYTES);
  }

  private void write(int version, RespWriter to, Consumer<RdbOutput> content) {
    NativeBuffer payload = out.buffer();
    try {
      out.setCompressing(rdb.settings.rdbCompression);
      content.accept(out);
      Memory.putShort(payload.extend(Short.BYTES), version);
      out.int64(Crc64.update(0, payload.address(), payload.size()));
      if (payload.size() > Integer.MAX_VALUE) {
        throw new CommandException("the value is too large to DUMP");
      }
      to.bulk(payload.bytes());
    } finally {
      payload.clear();
    }
  }
}
