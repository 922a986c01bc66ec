/// `DEBUG`: the means by which test suites look into a server and set it up. Each subcommand really
/// does what it says; those that steer Redis's own internals do not exist.
@NullMarked
package dev.larder.engine.debug;

import org.jspecify.annotations.NullMarked;
