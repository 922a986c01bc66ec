/// What the engine knows of its clients.
@NullMarked
package dev.larder.engine.client;

import org.jspecify.annotations.NullMarked;
