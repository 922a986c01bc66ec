package dev.larder.engine.bitmap;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.bits.Bitmap;
import org.jspecify.annotations.Nullable;

/// What the bitmap commands share: offsets, and strings that grow to hold them.
final class Bitmaps {
  static final Event SETBIT = new Event("setbit", '$');

  private static final String BAD_OFFSET = "bit offset is not an integer or out of range";

  private Bitmaps() {}

  /// Reads the number of a bit.
  static long offset(Call call, Bytes word) {
    return checked(call, Decimal.parse(word));
  }

  /// As [#offset], where `#3` also means the start of field 3 among fields of that width.
  static long fieldOffset(Call call, Bytes word, int width) {
    if (word.isEmpty() || word.at(0) != '#') {
      return offset(call, word);
    }
    long field = Decimal.parse(word.address() + 1, word.length() - 1L);
    return checked(call, checked(call, field) * width);
  }

  /// Whether a value is missing, or too short to have that bit.
  static boolean lacks(@Nullable Bytes bitmap, long bit) {
    return bitmap == null || bitmap.length() < Bitmap.bytesToHold(bit);
  }

  /// Reports a change to the value that was `found`, and returns it, grown to have that bit.
  static Bytes edit(Call call, Key key, @Nullable Bytes found, long bit) {
    long bytes = Bitmap.bytesToHold(bit);
    if (bytes > Integer.MAX_VALUE) {
      throw new CommandException(BAD_OFFSET);
    }
    if (lacks(found, bit)) {
      call.addOtherBytes(bytes);
    }
    return call.strings().edit(key, (int) bytes, SETBIT);
  }

  private static long checked(Call call, long bit) {
    if (bit < 0 || Bitmap.bytesToHold(bit) > call.longestStringBytes()) {
      throw new CommandException(BAD_OFFSET);
    }
    return bit;
  }
}
