/// Figures, their targets, and the Markdown that shows them.
@NullMarked
package dev.larder.bench.report;

import org.jspecify.annotations.NullMarked;
