/// Sets, and their commands. Other code reads and builds them through [dev.larder.engine.set.Sets].
@NullMarked
package dev.larder.engine.set;

import org.jspecify.annotations.NullMarked;
