/// What the server says of itself. Each feature adds its own fields to
/// [dev.larder.engine.info.Info].
///
/// - Every figure is true. A field of Redis's that means nothing here is left out.
/// - Some clients send `INFO` on every connection, so no field walks the keys.
@NullMarked
package dev.larder.engine.info;

import org.jspecify.annotations.NullMarked;
