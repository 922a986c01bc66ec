/// Reads the files in `bench/tables`, which list the data types' benchmarks.
@NullMarked
package dev.larder.bench.table;

import org.jspecify.annotations.NullMarked;
