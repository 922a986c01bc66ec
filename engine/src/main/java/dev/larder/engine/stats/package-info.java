/// How often commands run and fail, and how long they take. Counts are exact. The times of brief
/// commands are estimated from a sample.
@NullMarked
package dev.larder.engine.stats;

import org.jspecify.annotations.NullMarked;
