/// HyperLogLog sketches, in the bytes that Redis gives them.
///
/// - A sketch is a plain string, so a client can make it hold anything. Nothing here reads one
///   before [dev.larder.store.hyperloglog.Sketch#isSketch] has passed it, or trusts its runs.
/// - A dense sketch changes in place. A sparse one changes as a draft, which then replaces it
///   whole, so that corruption or a lack of memory found half way changes nothing.
@NullMarked
package dev.larder.store.hyperloglog;

import org.jspecify.annotations.NullMarked;
