/// The `larder` command: arguments, signals and all else that belongs to a process of its own.
@NullMarked
package dev.larder.cli;

import org.jspecify.annotations.NullMarked;
