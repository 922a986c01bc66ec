/// `MULTI`, `EXEC` and `WATCH`.
@NullMarked
package dev.larder.engine.transaction;

import org.jspecify.annotations.NullMarked;
