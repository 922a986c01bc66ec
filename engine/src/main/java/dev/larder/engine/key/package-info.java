/// Commands on keys of any type, and on whole databases.
@NullMarked
package dev.larder.engine.key;

import org.jspecify.annotations.NullMarked;
