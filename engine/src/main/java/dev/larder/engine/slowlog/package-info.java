/// The log of commands that took long.
@NullMarked
package dev.larder.engine.slowlog;

import org.jspecify.annotations.NullMarked;
