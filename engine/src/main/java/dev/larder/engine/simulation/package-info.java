/// Plays requests through the engine's own keyspace and eviction, with no commands and no values.
///
/// A miniature shares nothing with a running engine, so any one thread may use it.
@NullMarked
package dev.larder.engine.simulation;

import org.jspecify.annotations.NullMarked;
