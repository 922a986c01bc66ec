package dev.larder.engine.keyspace;

import java.util.List;

/// The types that a value may have. An entry keeps one in four bits.
public enum TypeCode {
  STRING("string"),
  LIST("list"),
  SET("set"),
  SORTED_SET("zset"),
  HASH("hash"),
  STREAM("stream"),
  BLOOM_FILTER("MBbloom--"),
  CUCKOO_FILTER("MBbloomCF");

  private static final List<TypeCode> ALL = List.of(values());

  private final String label;

  TypeCode(String label) {
    this.label = label;
  }

  /// As `TYPE` names it.
  public String label() {
    return label;
  }

  /// The number lives only in memory, so it need not be stable.
  @SuppressWarnings("EnumOrdinal")
  int bits() {
    return ordinal();
  }

  static TypeCode ofBits(int bits) {
    return ALL.get(bits);
  }
}
