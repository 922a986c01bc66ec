package dev.larder.cache.internal.lease;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/// Everything that the server holds under one key.
///
///     | format | kind | stamp | nonce | changedAt | leaseUntil | reservedUntil |
///       1 byte   1      8 each, big-endian
///     | loadedAt | refreshAt | expiresAt | payload |
///
/// @param nonce makes each entry unlike every earlier one, and names the lease if there is one
/// @param changedAt when the row was last known to change, or zero
/// @param reservedUntil until when other transactions leave the fill to one that has yet to commit
record Entry(
    long stamp, long nonce, long changedAt, long leaseUntil, long reservedUntil, Content content) {
  static final Entry MISSING = changed(0, 0, 0);

  private static final byte FORMAT = 1;
  private static final int HEADER_BYTES = 2 + 8 * Long.BYTES;
  private static final List<Content.Kind> KINDS = List.of(Content.Kind.values());

  /// An entry that says only when the row last changed.
  static Entry changed(long stamp, long nonce, long changedAt) {
    return new Entry(stamp, nonce, changedAt, 0, 0, Content.UNKNOWN);
  }

  /// Reads bytes in any other format as a missing entry.
  static Entry decode(byte[] bytes) {
    if (bytes.length < HEADER_BYTES
        || bytes[0] != FORMAT
        || Byte.toUnsignedInt(bytes[1]) >= KINDS.size()) {
      return MISSING;
    }
    var in = ByteBuffer.wrap(bytes).position(2);
    byte[] payload = Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length);
    return new Entry(
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        new Content(KINDS.get(bytes[1]), in.getLong(), in.getLong(), in.getLong(), payload));
  }

  byte[] encode() {
    return ByteBuffer.allocate(HEADER_BYTES + content.payload().length)
        .put(FORMAT)
        .put((byte) KINDS.indexOf(content.kind()))
        .putLong(stamp)
        .putLong(nonce)
        .putLong(changedAt)
        .putLong(leaseUntil)
        .putLong(reservedUntil)
        .putLong(content.loadedAt())
        .putLong(content.refreshAt())
        .putLong(content.expiresAt())
        .put(content.payload())
        .array();
  }

  /// Keeps only the time of the last change, which is true under any stamp.
  Entry seenUnder(long currentStamp) {
    return stamp == currentStamp ? this : changed(currentStamp, 0, changedAt);
  }

  Entry leasedUntil(long deadline) {
    return new Entry(stamp, nonce, changedAt, deadline, 0, content);
  }

  Entry reservedUntil(long deadline) {
    return new Entry(stamp, nonce, changedAt, leaseUntil, deadline, content);
  }

  Entry withNonce(long fresh) {
    return new Entry(stamp, fresh, changedAt, leaseUntil, reservedUntil, content);
  }

  Entry holding(Content replacement) {
    return new Entry(stamp, nonce, changedAt, 0, 0, replacement);
  }
}
