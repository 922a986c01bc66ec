package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;

/// Strings, which always lie whole in their entry.
final class StringType implements ValueType {
  private static final int LONGEST_EMBEDDED = 44;

  @Override
  public TypeCode code() {
    return TypeCode.STRING;
  }

  /// Larder has one layout. Tools expect the name that Redis would give the same value.
  @Override
  public String encoding(long entry) {
    Bytes value = Entry.value(entry, new Bytes());
    if (Entry.isEdited(entry) || value.length() > LONGEST_EMBEDDED) {
      return "raw";
    }
    return Decimal.isValid(Decimal.parse(value), value) ? "int" : "embstr";
  }

  @Override
  public String describe(long entry) {
    return Entry.value(entry, new Bytes()).text();
  }
}
