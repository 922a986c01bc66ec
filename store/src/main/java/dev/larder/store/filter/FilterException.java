package dev.larder.store.filter;

/// A filter cannot have the shape that was asked for. It keeps the layers that it had.
public final class FilterException extends RuntimeException {
  private final boolean tooLarge;

  private FilterException(String message, boolean tooLarge) {
    super(message, null, false, false);
    this.tooLarge = tooLarge;
  }

  static FilterException tooLarge() {
    return new FilterException("the filter would be too large", true);
  }

  static void require(boolean sound, String part) {
    if (!sound) {
      throw new FilterException("a filter has an impossible " + part, false);
    }
  }

  /// Whether the shape is sound, but beyond the limits.
  public boolean isTooLarge() {
    return tooLarge;
  }
}
