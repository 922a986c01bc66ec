package dev.larder.cache.spring;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.larder.cache.codec.Codec;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/// Encodes values of many types in one cache, as the id of the type and then the value.
///
/// An id resolves only to a type that this application has itself declared or written. Any other is
/// a miss, so a payload can never have a class of its choosing loaded.
final class ValueTypes implements Codec<TypedValue> {
  private final Map<Long, Codec<Object>> codecsById = new ConcurrentHashMap<>();
  private final Map<Type, Long> idsByType = new ConcurrentHashMap<>();
  private final CodecFactory codecs;

  ValueTypes(CodecFactory codecs) {
    this.codecs = codecs;
    Stream.of(String.class, Long.class, Integer.class, Boolean.class, Double.class)
        .forEach(this::register);
  }

  /// Returns the type of what Spring caches for a method, and makes it readable.
  ResolvableType declaredBy(Method method, Class<?> targetClass) {
    var type =
        ResolvableType.forType(
            GenericTypeResolver.resolveType(method.getGenericReturnType(), targetClass));
    Class<?> wrapper = type.toClass();
    if (wrapper == Flux.class) {
      type = ResolvableType.forClassWithGenerics(List.class, type.getGeneric());
    } else if (wrapper == Optional.class
        || wrapper == CompletableFuture.class
        || wrapper == Mono.class) {
      type = type.getGeneric();
    }
    if (!type.toClass().isPrimitive()) {
      register(type.getType());
    }
    return type;
  }

  /// Pairs a value with its declared type if that says all about it, and otherwise with its class.
  TypedValue typed(Object value, ResolvableType declared) {
    boolean container = value instanceof Collection || value instanceof Map;
    boolean exact =
        container
            ? declared.hasGenerics() && !declared.hasUnresolvableGenerics()
            : declared.toClass() == value.getClass();
    return new TypedValue(register((exact ? declared : typeOf(value)).getType()), value);
  }

  long register(Type type) {
    return idsByType.computeIfAbsent(
        type,
        unused -> {
          Codec<Object> codec = codecs.codecFor(type);
          long id =
              Hashing.komihash5_0()
                  .hashStream()
                  .putString(type.getTypeName())
                  .putLong(codec.format())
                  .getAsLong();
          codecsById.put(id, codec);
          return id;
        });
  }

  @Override
  public byte[] encode(TypedValue typed) {
    byte[] bytes = codec(typed.typeId()).encode(typed.value());
    return ByteBuffer.allocate(Long.BYTES + bytes.length)
        .putLong(typed.typeId())
        .put(bytes)
        .array();
  }

  @Override
  public TypedValue decode(byte[] bytes) {
    long id = ByteBuffer.wrap(bytes).getLong();
    return new TypedValue(
        id, codec(id).decode(Arrays.copyOfRange(bytes, Long.BYTES, bytes.length)));
  }

  private Codec<Object> codec(long id) {
    return requireNonNull(
        codecsById.get(id), "The value is of a type that this application has not declared");
  }

  /// Guesses a container's type from its first element. The codec refuses a wrong guess.
  private static ResolvableType typeOf(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return ResolvableType.forClassWithGenerics(
          Map.class, typeOfFirst(map.keySet()), typeOfFirst(map.values()));
    }
    if (value instanceof Collection<?> elements) {
      return ResolvableType.forClassWithGenerics(
          value instanceof Set ? Set.class : List.class, typeOfFirst(elements));
    }
    return ResolvableType.forClass(
        value == null
            ? Object.class
            : value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
  }

  private static ResolvableType typeOfFirst(Collection<?> elements) {
    return typeOf(elements.isEmpty() ? null : elements.iterator().next());
  }
}
