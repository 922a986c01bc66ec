/// Commands that treat a string as a run of bits.
@NullMarked
package dev.larder.engine.bitmap;

import org.jspecify.annotations.NullMarked;
