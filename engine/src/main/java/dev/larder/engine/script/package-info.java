/// Scripts and functions.
@NullMarked
package dev.larder.engine.script;

import org.jspecify.annotations.NullMarked;
