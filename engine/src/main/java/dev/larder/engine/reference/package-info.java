/// `COMMAND`, which gives clients the declarations in the forms that Redis defined.
@NullMarked
package dev.larder.engine.reference;

import org.jspecify.annotations.NullMarked;
