package dev.larder.engine.snapshot;

/// The bytes that announce something other than a key in a snapshot.
final class Opcode {
  static final int SLOT_SIZES = 244;
  static final int FUNCTIONS = 245;
  static final int MODULE_DATA = 247;
  static final int IDLE_SECONDS = 248;
  static final int FREQUENCY = 249;
  static final int PROPERTY = 250;
  static final int DATABASE_SIZES = 251;
  static final int DEADLINE_MILLIS = 252;
  static final int DEADLINE_SECONDS = 253;
  static final int DATABASE = 254;
  static final int END = 255;

  private Opcode() {}
}
