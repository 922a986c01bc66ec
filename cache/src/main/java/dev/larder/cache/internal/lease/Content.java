package dev.larder.cache.internal.lease;

/// What an entry says about its key.
///
/// @param refreshAt from when a reader should load the key again, while others are still served
/// @param expiresAt from when nobody is served
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Content(Kind kind, long loadedAt, long refreshAt, long expiresAt, byte[] payload) {
  static final Content UNKNOWN = new Content(Kind.UNKNOWN, 0, 0, 0, new byte[0]);
  static final Content DECLINED = new Content(Kind.DECLINED, 0, 0, 0, new byte[0]);

  /// Stored by position: add only at the end.
  public enum Kind {
    UNKNOWN,
    /// The last load chose to store nothing, so waiting for the next one would only form a queue.
    DECLINED,
    ABSENT,
    PRESENT
  }

  public boolean isAnswer() {
    return kind == Kind.ABSENT || kind == Kind.PRESENT;
  }
}
