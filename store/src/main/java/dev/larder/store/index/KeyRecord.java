package dev.larder.store.index;

import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// A key as a member holds it: a length byte, which is 255 if four more follow, and the key's
/// bytes.
public final class KeyRecord {
  private static final int LONG_KEY = 0xFF;

  private KeyRecord() {}

  public static long bytesFor(int keyBytes) {
    return (long) headerBytes(keyBytes) + keyBytes;
  }

  public static void write(long record, Bytes key) {
    int length = key.length();
    Memory.putByte(record, Math.min(length, LONG_KEY));
    if (length >= LONG_KEY) {
      Memory.putInt(record + 1, length);
    }
    Memory.copy(key.address(), record + headerBytes(length), length);
  }

  public static void append(NativeBuffer buffer, Bytes key) {
    write(buffer.extend(bytesFor(key.length())), key);
  }

  public static Bytes read(long record, Bytes view) {
    int length = keyBytes(record);
    return view.moveTo(record + headerBytes(length), length);
  }

  /// The address just past the record.
  public static long end(long record) {
    return record + bytesFor(keyBytes(record));
  }

  static boolean matches(long record, Bytes key) {
    int length = key.length();
    return keyBytes(record) == length
        && Memory.equal(record + headerBytes(length), key.address(), length);
  }

  static long hash(long record, Hasher hasher) {
    int length = keyBytes(record);
    return hasher.hash(record + headerBytes(length), length);
  }

  private static int keyBytes(long record) {
    int length = Memory.getUnsignedByte(record);
    return length < LONG_KEY ? length : Memory.getInt(record + 1);
  }

  private static int headerBytes(int keyBytes) {
    return keyBytes < LONG_KEY ? 1 : 1 + Integer.BYTES;
  }
}
