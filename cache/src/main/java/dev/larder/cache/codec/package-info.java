/// Turns keys into text and values into bytes. Only [dev.larder.cache.codec.Codec] is API.
@NullMarked
package dev.larder.cache.codec;

import org.jspecify.annotations.NullMarked;
