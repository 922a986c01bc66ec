/// The file layer. Everything that persistence writes goes through a [dev.larder.server.disk.Disk],
/// so that tests can make any step fail.
@NullMarked
package dev.larder.server.disk;

import org.jspecify.annotations.NullMarked;
