/// Client-side caching: tells clients when keys that they may have cached change.
///
/// - A client hears of a change after the reply that gave it the old value, never before.
/// - A key is never forgotten in silence. Telling a client too much costs it only a read.
/// - While no client tracks, nothing here is on the path of a command.
@NullMarked
package dev.larder.engine.tracking;

import org.jspecify.annotations.NullMarked;
