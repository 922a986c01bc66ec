/// The parts of `INFO` and `DEBUG` that need the process, which the engine knows nothing of.
@NullMarked
package dev.larder.server.admin;

import org.jspecify.annotations.NullMarked;
