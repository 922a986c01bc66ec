/// A small shop, written once with plain cache-aside and once with the library, and the troubles
/// that `larder demo` plays on both. Start at [dev.larder.examples.ShieldedProducts].
@NullMarked
package dev.larder.examples;

import org.jspecify.annotations.NullMarked;
