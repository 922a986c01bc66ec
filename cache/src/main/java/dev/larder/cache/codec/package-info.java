/// Turns values into bytes and back.
@NullMarked
package dev.larder.cache.codec;

import org.jspecify.annotations.NullMarked;
