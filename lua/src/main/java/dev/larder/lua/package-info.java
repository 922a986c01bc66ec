/// Runs real Lua 5.1 through the foreign function API. Knows nothing of commands or keys.
///
/// - Nothing native is loaded before the first [dev.larder.lua.Interpreter] is made.
/// - A Lua error never unwinds through a Java frame. Java calls only functions that cannot raise
///   one, and a host function's error is raised by a hook, after the function has returned.
/// - An interpreter serves one thread at a time.
@NullMarked
package dev.larder.lua;

import org.jspecify.annotations.NullMarked;
