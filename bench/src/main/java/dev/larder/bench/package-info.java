/// The `larder-bench` command. `docs/performance.md` describes its method.
@NullMarked
package dev.larder.bench;

import org.jspecify.annotations.NullMarked;
