/// The settings that the engine obeys, free of how they are spelled in a file.
@NullMarked
package dev.larder.engine.settings;

import org.jspecify.annotations.NullMarked;
