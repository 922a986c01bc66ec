/// Commands about the connection itself.
@NullMarked
package dev.larder.engine.connection;

import org.jspecify.annotations.NullMarked;
