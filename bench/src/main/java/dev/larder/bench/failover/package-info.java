/// Real servers and sentinels on loopback, faults for them, and a check of what they acknowledged.
/// It needs Linux.
@NullMarked
package dev.larder.bench.failover;

import org.jspecify.annotations.NullMarked;
