/// Commands that count distinct items in a string of at most 12 KB.
@NullMarked
package dev.larder.engine.hyperloglog;

import org.jspecify.annotations.NullMarked;
