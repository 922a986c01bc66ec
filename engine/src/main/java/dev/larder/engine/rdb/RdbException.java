package dev.larder.engine.rdb;

/// Input that is damaged, or that holds something Larder does not know.
public final class RdbException extends RuntimeException {
  public RdbException(String problem) {
    super(problem, null, false, false);
  }

  public static void require(boolean sound, String problem) {
    if (!sound) {
      throw new RdbException(problem);
    }
  }
}
