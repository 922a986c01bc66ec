/// Lists. A short one is a listpack in its entry, and a long one a chain of them.
@NullMarked
package dev.larder.engine.list;

import org.jspecify.annotations.NullMarked;
