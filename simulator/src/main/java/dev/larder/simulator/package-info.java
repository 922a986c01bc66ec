/// Plays a recorded trace of requests through Larder's eviction, and through two ideal caches.
///
/// Every cache here stores each key that it misses, and has room for a number of entries.
@NullMarked
package dev.larder.simulator;

import org.jspecify.annotations.NullMarked;
