/// `SORT`, which reads lists, sets and sorted sets, and looks up strings and hashes.
@NullMarked
package dev.larder.engine.sort;

import org.jspecify.annotations.NullMarked;
