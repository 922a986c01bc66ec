/// Doubles as text, read and written as Redis does, and nearly always without the Java heap.
@NullMarked
package dev.larder.store.floating;

import org.jspecify.annotations.NullMarked;
