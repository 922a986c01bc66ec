package dev.larder.cache.codec;

import java.lang.reflect.Type;
import java.util.function.Function;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.ObjectMapper;

/// Turns values into bytes and back. Implementations must be thread-safe.
public interface Codec<V> {
  /// Encodes a value. If this throws, the value reaches its caller but is not cached.
  byte[] encode(V value);

  /// Decodes a value. If this throws, the entry counts as a miss.
  V decode(byte[] bytes);

  /// Names the encoding. Entries that were written under another format count as misses.
  default long format() {
    return 0;
  }

  /// JSON of an object's fields. It refuses a value that would come back as other classes, and its
  /// format follows the fields of the type, so a release that changes them starts afresh.
  static <V> Codec<V> json(Class<V> type) {
    return json(JsonCodec.BY_FIELDS, type);
  }

  /// As [#json(Class)], for a generic type.
  static <V> Codec<V> json(TypeReference<V> type) {
    return json(JsonCodec.BY_FIELDS, type.getType());
  }

  /// As [#json(Class)], for a type that is known only at run time.
  static <V> Codec<V> json(Type type) {
    return json(JsonCodec.BY_FIELDS, type);
  }

  /// As [#json(Class)], with your own mapper.
  static <V> Codec<V> json(ObjectMapper mapper, Type type) {
    return new JsonCodec<>(mapper, mapper.constructType(type));
  }

  static <V> Codec<V> of(Function<V, byte[]> encoder, Function<byte[], V> decoder) {
    return new Codec<>() {
      @Override
      public byte[] encode(V value) {
        return encoder.apply(value);
      }

      @Override
      public V decode(byte[] bytes) {
        return decoder.apply(bytes);
      }
    };
  }
}
