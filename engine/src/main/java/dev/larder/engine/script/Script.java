package dev.larder.engine.script;

/// A compiled script or function.
///
/// @param name a script's digest, or a function's name
/// @param reference what its interpreter retains it under
record Script(String name, int reference, Declaration declaration, boolean isFunction) {}
