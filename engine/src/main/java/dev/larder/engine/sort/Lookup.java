package dev.larder.engine.sort;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.Call;
import dev.larder.engine.hash.HashView;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Slots;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import org.jspecify.annotations.Nullable;

/// A pattern after `BY` or `GET`: a key with `*` for the element, and perhaps `->field`. `#` is the
/// element itself.
final class Lookup {
  private static final String ARROW = "->";

  private final boolean itself;
  private final int star;
  private final byte[] prefix;
  private final byte[] suffix;
  private final byte[] field;

  Lookup(String pattern) {
    itself = pattern.equals("#");
    star = pattern.indexOf('*');
    int arrow = pattern.indexOf(ARROW, star);
    int keyEnd = arrow < 0 || arrow + ARROW.length() == pattern.length() ? pattern.length() : arrow;
    prefix = pattern.substring(0, Math.max(0, star)).getBytes(ISO_8859_1);
    suffix = pattern.substring(star + 1, keyEnd).getBytes(ISO_8859_1);
    field =
        pattern.substring(Math.min(keyEnd + ARROW.length(), pattern.length())).getBytes(ISO_8859_1);
  }

  /// Whether it names another key for each element.
  boolean hasStar() {
    return star >= 0;
  }

  /// Whether a whole hash tag comes before the star, and puts every key in that slot.
  boolean staysIn(int slot) {
    var start = new String(prefix, ISO_8859_1);
    return start.matches("(?s)[^{]*\\{[^}]+}.*") && Slots.of(start) == slot;
  }

  /// The value for an element, until the next lookup; null if there is none.
  @Nullable Bytes find(Call call, Bytes element, Key key, HashView hash) {
    if (!hasStar()) {
      return itself ? element : null;
    }
    NativeBuffer name =
        call.scratch()
            .append(prefix)
            .append(element.address(), element.length())
            .append(suffix)
            .append(field);
    int keyBytes = (int) name.size() - field.length;
    long entry = call.database().read(key.moveTo(name.address(), keyBytes, Key.UNHASHED));
    if (entry == Entry.ABSENT
        || !Entry.is(entry, field.length == 0 ? TypeCode.STRING : TypeCode.HASH)) {
      return null;
    }
    return field.length == 0
        ? call.strings().valueOf(entry)
        : hash.moveTo(entry).get(key.moveTo(name.address() + keyBytes, field.length));
  }
}
