/// Plays the example shop's troubles on the library and on other Java caches, and times their hits.
@NullMarked
package dev.larder.rivals;

import org.jspecify.annotations.NullMarked;
