package dev.larder.cache.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/// A write as the server holds it.
///
/// @param version above that of every earlier write to the queue
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record QueuedWrite(String keyText, long version, byte[] body) {
  private static final int VERSION_DIGITS = 16;

  static QueuedWrite parse(String keyText, byte[] stored) {
    long version = Long.parseLong(new String(stored, 0, VERSION_DIGITS, UTF_8));
    return new QueuedWrite(
        keyText, version, Arrays.copyOfRange(stored, VERSION_DIGITS, stored.length));
  }
}
