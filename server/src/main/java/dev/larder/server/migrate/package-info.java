/// `MIGRATE`, which moves keys to another server.
///
/// - It runs whole under the engine lock, as in Redis, so no client sees a key on its way. No wait
///   for the network lasts longer than the request's time-out.
/// - A key is removed only once the target has acknowledged it.
/// - A connection is kept only while every request on it has been answered.
@NullMarked
package dev.larder.server.migrate;

import org.jspecify.annotations.NullMarked;
