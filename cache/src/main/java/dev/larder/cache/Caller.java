package dev.larder.cache;

import org.jspecify.annotations.Nullable;

/// Who is reading, and on what terms.
///
/// @param owner stands for the caller in the leases that it takes, so that it never waits for
///   itself
/// @param maxAgeMillis the age at which this caller refreshes an entry that is not yet due
record Caller(Object owner, @Nullable CacheTransaction transaction, long maxAgeMillis) {
  static Caller onThisThread(@Nullable CacheTransaction transaction) {
    return new Caller(Thread.currentThread(), transaction, Long.MAX_VALUE);
  }

  /// A caller whose work moves between threads.
  static Caller detached() {
    return refreshingAfter(Long.MAX_VALUE);
  }

  static Caller refreshingAfter(long maxAgeMillis) {
    return new Caller(new Object(), null, maxAgeMillis);
  }
}
