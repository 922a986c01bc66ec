package dev.larder.engine.stream;

import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.resp.RespWriter;
import dev.larder.store.Memory;

/// An entry's id: two unsigned numbers.
public record StreamId(long millis, long sequence) implements Comparable<StreamId> {
  public static final StreamId MIN = new StreamId(0, 0);
  public static final StreamId MAX = new StreamId(-1, -1);

  static final int BYTES = 2 * Long.BYTES;

  static StreamId at(long address) {
    return new StreamId(Memory.getLong(address), Memory.getLong(address + Long.BYTES));
  }

  static StreamId read(RdbInput in) {
    return new StreamId(in.number(), in.number());
  }

  /// Reads the 16 bytes that sort as ids do.
  static StreamId readFixed(RdbInput in) {
    return new StreamId(Long.reverseBytes(in.int64()), Long.reverseBytes(in.int64()));
  }

  void write(RdbOutput out) {
    out.number(millis);
    out.number(sequence);
  }

  void writeFixed(RdbOutput out) {
    out.int64(Long.reverseBytes(millis));
    out.int64(Long.reverseBytes(sequence));
  }

  void store(long address) {
    Memory.putLong(address, millis);
    Memory.putLong(address + Long.BYTES, sequence);
  }

  /// The id after this one, which is not [#MAX].
  StreamId next() {
    return new StreamId(sequence == -1 ? millis + 1 : millis, sequence + 1);
  }

  /// The id before this one, which is not [#MIN].
  StreamId previous() {
    return new StreamId(sequence == 0 ? millis - 1 : millis, sequence - 1);
  }

  boolean isBefore(StreamId other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(StreamId other) {
    return millis != other.millis
        ? Long.compareUnsigned(millis, other.millis)
        : Long.compareUnsigned(sequence, other.sequence);
  }

  @Override
  public String toString() {
    return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
  }

  void writeTo(RespWriter reply) {
    if (millis < 0 || sequence < 0) {
      reply.bulk(toString());
    } else {
      reply.bulkDecimals(millis, '-', sequence);
    }
  }
}
