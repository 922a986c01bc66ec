/// Reads the `sentinel` lines of a `sentinel.conf`. The other lines are a server's settings. The
/// file is never written.
@NullMarked
package dev.larder.sentinel.file;

import org.jspecify.annotations.NullMarked;
