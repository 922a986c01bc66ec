/// `MEMORY`: what keys and the server take, and giving free pages back.
@NullMarked
package dev.larder.engine.memory;

import org.jspecify.annotations.NullMarked;
