/// Scripts and functions.
///
/// - Lua is loaded by the first command that needs it. `EVAL` and `FUNCTION` each have an
///   interpreter, which a flush closes.
/// - A script's commands are nested in its own, on a session whose
///   [caller][dev.larder.engine.client.Session#caller] is the client. They, and never the script,
///   enter the effect stream.
/// - One script runs at a time. While it is busy, only commands that touch no key run beside it.
@NullMarked
package dev.larder.engine.script;

import org.jspecify.annotations.NullMarked;
