/// The libraries that Redis gives its scripts beyond Lua's own. Each is bounded in depth and in
/// memory, and none calls back into Lua.
@NullMarked
package dev.larder.lua.library;

import org.jspecify.annotations.NullMarked;
