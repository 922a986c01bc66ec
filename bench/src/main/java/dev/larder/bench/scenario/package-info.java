/// What is measured: a class for each scenario, listed by name in [Scenarios].
@NullMarked
package dev.larder.bench.scenario;

import org.jspecify.annotations.NullMarked;
