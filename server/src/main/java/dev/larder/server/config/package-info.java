/// How settings are declared, read from a file or a command line, changed, and written back. Knows
/// no setting in particular.
///
/// - Text has one character for each byte, as on the wire, so that a password in a file equals the
///   one that a client sends. [ByteText] converts at the edges.
/// - An obeyed setting has no value of its own: it reads and writes the field that the server uses,
///   and that field's first value is its default.
/// - Once the server runs, callers hold the engine lock.
@NullMarked
package dev.larder.server.config;

import org.jspecify.annotations.NullMarked;
