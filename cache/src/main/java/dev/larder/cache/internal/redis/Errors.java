package dev.larder.cache.internal.redis;

import io.lettuce.core.RedisCommandExecutionException;
import java.util.Objects;
import java.util.stream.Stream;

/// Looks through the wrappers that futures and Lettuce put around a failure.
final class Errors {
  private Errors() {}

  /// Whether the server answered with an error that starts with one of these codes.
  static boolean isReply(Throwable failure, String... codes) {
    return rootOf(failure) instanceof RedisCommandExecutionException reply
        && Stream.of(codes).anyMatch(String.valueOf(reply.getMessage())::startsWith);
  }

  static String describe(Throwable failure) {
    Throwable root = rootOf(failure);
    return Objects.requireNonNullElse(root.getMessage(), root.toString());
  }

  private static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }
}
