package dev.larder.engine.snapshot;

import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Entry;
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
