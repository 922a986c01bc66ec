/// How a command is declared, and what its handler is given.
///
/// A declaration states a command's syntax once. Its arity, the places of its keys, the parsing of
/// its options and its documentation all follow from that.
///
/// A handler reads all its arguments, and makes all its checks, before it changes anything. It
/// fails by throwing [CommandException], which replaces whatever it has replied so far.
@NullMarked
package dev.larder.engine.command;

import org.jspecify.annotations.NullMarked;
