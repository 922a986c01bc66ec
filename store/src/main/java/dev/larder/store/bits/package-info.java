/// Runs of bytes read as runs of bits. Bit 0 is the highest bit of the first byte.
///
/// A bulk loop counts words with an `int` and stores only into a Java array. The JIT vectorises
/// that shape, but not a loop that both loads from and stores to native memory, whose ranges it
/// cannot tell apart.
@NullMarked
package dev.larder.store.bits;

import org.jspecify.annotations.NullMarked;
