package dev.larder.engine.rdb;

/// What precedes each item of a module's data.
public final class ModuleTag {
  public static final int END = 0;
  public static final int SIGNED = 1;
  public static final int UNSIGNED = 2;
  public static final int FLOAT = 3;
  public static final int DOUBLE = 4;
  public static final int STRING = 5;

  private ModuleTag() {}

  /// Passes over items, and the [#END] after them.
  public static void skipAll(RdbInput in) {
    for (int tag; (tag = in.smallNumber()) != END; ) {
      switch (tag) {
        case SIGNED, UNSIGNED -> in.number();
        case FLOAT -> in.int32();
        case DOUBLE -> in.int64();
        case STRING -> in.string();
        default -> throw new RdbException("a module's data is damaged");
      }
    }
  }
}
