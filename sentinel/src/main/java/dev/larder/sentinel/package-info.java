/// A sentinel: a Larder server that holds no data, and decides failovers with its peers.
///
/// Its `watch` runs under the server's engine lock. All that may wait runs on virtual threads, and
/// takes that lock to hand its result over.
@NullMarked
package dev.larder.sentinel;

import org.jspecify.annotations.NullMarked;
