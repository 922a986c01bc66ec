package dev.larder.store.packed;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;

/// A text to compare with many elements, prepared once.
public final class Needle {
  private final Bytes text = new Bytes();
  private boolean isInteger;
  private long integer;
  private int elementBytes;

  public Needle moveTo(Bytes newText) {
    text.moveTo(newText.address(), newText.length());
    integer = Decimal.parse(text);
    isInteger = Decimal.isValid(integer, text);
    elementBytes = Element.bytesFor(text);
    return this;
  }

  /// Whether the element from `element` to `end` reads as the text.
  public boolean matches(long element, long end) {
    if (isInteger) {
      return Element.isInteger(element) && Element.integer(element) == integer;
    }
    return end - element == elementBytes && endsAlike(end) && Element.holdsText(element, text);
  }

  /// Elements of one list tend to share their start, so the last byte tells them apart best.
  private boolean endsAlike(long end) {
    return text.isEmpty()
        || elementBytes > Byte.MAX_VALUE
        || Memory.getByte(end - 2) == Memory.getByte(text.address() + text.length() - 1);
  }
}
