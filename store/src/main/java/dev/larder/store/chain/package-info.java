/// A long sequence, kept as a row of listpacks in blocks that it allocates and owns.
///
/// - No pack is empty, and only one with a single element exceeds
///   [dev.larder.store.chain.PackChain#PACK_BYTES].
/// - An edit that is refused memory leaves the sequence as it was.
@NullMarked
package dev.larder.store.chain;

import org.jspecify.annotations.NullMarked;
