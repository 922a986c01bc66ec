package dev.larder.cache.spring;

import dev.larder.cache.codec.Codec;
import java.lang.reflect.Type;

/// A bean that replaces JSON as the encoding of cached values.
@FunctionalInterface
public interface CodecFactory {
  Codec<Object> codecFor(Type valueType);
}
