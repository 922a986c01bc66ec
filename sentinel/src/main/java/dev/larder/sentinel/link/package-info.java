/// A sentinel's connections to the servers that it watches.
@NullMarked
package dev.larder.sentinel.link;

import org.jspecify.annotations.NullMarked;
