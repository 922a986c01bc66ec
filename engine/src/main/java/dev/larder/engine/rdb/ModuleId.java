package dev.larder.engine.rdb;

/// Names the type of a module's value: nine characters of 6 bits each, then 10 bits of a version.
public record ModuleId(String name, int version) {
  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  private static final int CHARACTER_BITS = 6;
  private static final int VERSION_BITS = 10;

  public static ModuleId of(long bits) {
    var name = new StringBuilder();
    for (int shift = Long.SIZE - CHARACTER_BITS; shift >= VERSION_BITS; shift -= CHARACTER_BITS) {
      name.append(ALPHABET.charAt((int) (bits >>> shift) & (ALPHABET.length() - 1)));
    }
    return new ModuleId(name.toString(), (int) bits & ((1 << VERSION_BITS) - 1));
  }

  public long bits() {
    long bits = 0;
    for (int i = 0; i < name.length(); i++) {
      bits = bits << CHARACTER_BITS | ALPHABET.indexOf(name.charAt(i));
    }
    return bits << VERSION_BITS | version;
  }
}
