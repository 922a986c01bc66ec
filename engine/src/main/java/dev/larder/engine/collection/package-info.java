/// What the commands of lists, sets, hashes and sorted sets have in common.
@NullMarked
package dev.larder.engine.collection;

import org.jspecify.annotations.NullMarked;
