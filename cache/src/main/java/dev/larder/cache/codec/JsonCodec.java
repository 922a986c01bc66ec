package dev.larder.cache.codec;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import dev.larder.cache.internal.objects.Fields;
import dev.larder.cache.internal.objects.Likeness;
import java.lang.reflect.Field;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/// JSON that is always read as one declared type, never as a class that the payload names.
final class JsonCodec<V> implements Codec<V> {
  /// Copies state, not properties, so it needs no getters or setters, and keeps every order. Mark a
  /// field `transient` to leave it out.
  static final ObjectMapper BY_FIELDS =
      JsonMapper.builder()
          .changeDefaultVisibility(
              visible ->
                  visible
                      .withVisibility(PropertyAccessor.ALL, Visibility.NONE)
                      .withFieldVisibility(Visibility.ANY)
                      .withCreatorVisibility(Visibility.ANY))
          .enable(
              MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS,
              MapperFeature.PROPAGATE_TRANSIENT_MARKER)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
          .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
          .build();

  private final JavaType type;
  private final ObjectReader reader;
  private final ObjectWriter writer;
  private final long format;

  JsonCodec(ObjectMapper mapper, JavaType type) {
    this.type = type;
    reader = mapper.readerFor(type);
    writer = type.isContainerType() ? mapper.writerFor(type) : mapper.writer();
    var shape = new TreeSet<String>();
    describe(mapper, type, shape);
    format = Hashing.komihash5_0().hashCharsToLong(shape.toString());
  }

  @Override
  public byte[] encode(V value) {
    byte[] json = writer.writeValueAsBytes(value);
    Likeness.firstDifference(value, decode(json))
        .ifPresent(
            difference -> {
              throw new IllegalArgumentException(
                  "JSON for %s does not read back as it was written: %s. Declare exact types, use @JsonTypeInfo, or give the cache another codec."
                      .formatted(type.toCanonical(), difference));
            });
    return json;
  }

  @Override
  public V decode(byte[] bytes) {
    return requireNonNull(reader.readValue(bytes), "The JSON is null");
  }

  @Override
  public long format() {
    return format;
  }

  /// Collects every type and field that a value of this type can reach.
  private static void describe(ObjectMapper mapper, JavaType type, Set<String> shape) {
    if (!shape.add(type.toCanonical())) {
      return;
    }
    type.getBindings().getTypeParameters().forEach(parameter -> describe(mapper, parameter, shape));
    if (type.isArrayType()) {
      describe(mapper, type.getContentType(), shape);
    }
    for (Field field : Fields.of(type.getRawClass())) {
      if (shape.add(field.toGenericString())) {
        describe(mapper, mapper.constructType(field.getGenericType()), shape);
      }
    }
  }
}
