/// The databases, and the one path by which they change.
///
/// - Every change goes through [Database] or [Keyspace], which report it once: to a running
///   snapshot before it happens, and to listeners and the effect stream after.
/// - A lookup never gives an entry that is past its deadline.
/// - An entry's address is valid until its key is next written, or the command ends.
@NullMarked
package dev.larder.engine.keyspace;

import org.jspecify.annotations.NullMarked;
