/// The settings that the server obeys beside the engine's, free of how they are spelled in a file.
@NullMarked
package dev.larder.server.settings;

import org.jspecify.annotations.NullMarked;
