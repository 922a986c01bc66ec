package dev.larder.engine.rdb;

import dev.larder.engine.keyspace.TypeCode;
import java.util.List;

/// The ways in which a value may be laid out, each with the byte that announces it.
public enum Form {
  STRING(0, TypeCode.STRING),
  LIST(1, TypeCode.LIST),
  SET(2, TypeCode.SET),
  SORTED_SET_WITH_TEXT_SCORES(3, TypeCode.SORTED_SET),
  HASH(4, TypeCode.HASH),
  SORTED_SET(5, TypeCode.SORTED_SET),
  /// Its type follows, as a [ModuleId].
  MODULE(7, TypeCode.BLOOM_FILTER),
  HASH_ZIPMAP(9, TypeCode.HASH),
  LIST_ZIPLIST(10, TypeCode.LIST),
  SET_INTSET(11, TypeCode.SET),
  SORTED_SET_ZIPLIST(12, TypeCode.SORTED_SET),
  HASH_ZIPLIST(13, TypeCode.HASH),
  LIST_OF_ZIPLISTS(14, TypeCode.LIST),
  STREAM_1(15, TypeCode.STREAM),
  HASH_LISTPACK(16, TypeCode.HASH),
  SORTED_SET_LISTPACK(17, TypeCode.SORTED_SET),
  LIST_OF_LISTPACKS(18, TypeCode.LIST),
  STREAM_2(19, TypeCode.STREAM),
  SET_LISTPACK(20, TypeCode.SET),
  STREAM_3(21, TypeCode.STREAM),
  /// This and the next are from the release candidates of Redis 7.4.
  EARLY_TIMED_HASH(22, TypeCode.HASH),
  EARLY_TIMED_HASH_LISTPACK(23, TypeCode.HASH),
  TIMED_HASH(24, TypeCode.HASH),
  TIMED_HASH_LISTPACK(25, TypeCode.HASH),
  VALKEY_TIMED_HASH(22, TypeCode.HASH);

  /// The version of Redis 7.0.
  public static final int OLDEST_WRITTEN_VERSION = 10;

  /// The last version that Redis and Valkey share.
  public static final int COMMON_VERSION = 11;

  /// The first of Redis's versions with deadlines on a hash's fields.
  public static final int TIMED_HASH_VERSION = 12;

  /// From here on the versions are Valkey's, in which codes past 21 have other meanings.
  public static final int FIRST_VALKEY_VERSION = 80;

  private static final List<Form> ALL = List.of(values());

  private final int code;
  private final TypeCode type;

  Form(int code, TypeCode type) {
    this.code = code;
    this.type = type;
  }

  public static Form of(int code, int version) {
    boolean valkey = version >= FIRST_VALKEY_VERSION;
    for (int i = 0; i < ALL.size(); i++) {
      Form form = ALL.get(i);
      if (form.code == code && (code <= STREAM_3.code || valkey == (form == VALKEY_TIMED_HASH))) {
        return form;
      }
    }
    throw new RdbException("type " + code + " of RDB version " + version + " is unknown to Larder");
  }

  /// The form that stands for this one in a snapshot of some version.
  public Form inVersion(int version) {
    return switch (this) {
      case SET_LISTPACK -> version < COMMON_VERSION ? SET : this;
      case STREAM_3 -> version < COMMON_VERSION ? STREAM_2 : this;
      default -> this;
    };
  }

  public int code() {
    return code;
  }

  public TypeCode type() {
    return type;
  }
}
