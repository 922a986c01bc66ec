/// Hashes, the deadlines of their fields, and their commands. Other code reads and builds them
/// through [dev.larder.engine.hash.Hashes].
///
/// - A field past its deadline is never visible, though `HLEN` counts it until it is reclaimed.
/// - A command first reclaims those of its own fields that have expired, so that its effect finds
///   the same fields when it is replayed.
@NullMarked
package dev.larder.engine.hash;

import org.jspecify.annotations.NullMarked;
