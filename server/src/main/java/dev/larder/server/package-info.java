/// The running server. [dev.larder.server.LarderServer] starts one inside a JVM.
///
/// Nothing is static, so many servers can share a JVM.
@NullMarked
package dev.larder.server;

import org.jspecify.annotations.NullMarked;
