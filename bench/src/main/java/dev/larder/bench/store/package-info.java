/// JMH benchmarks of the store's structures, without sockets or commands. Each holds a steady
/// number of items and picks among them at random, so the large sizes miss the processor's cache.
@NullMarked
package dev.larder.bench.store;

import org.jspecify.annotations.NullMarked;
