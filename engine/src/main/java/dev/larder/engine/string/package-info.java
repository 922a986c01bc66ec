/// Commands on strings.
@NullMarked
package dev.larder.engine.string;

import org.jspecify.annotations.NullMarked;
