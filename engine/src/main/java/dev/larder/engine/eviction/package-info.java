/// Keeps memory within `maxmemory`.
///
/// No list orders the keys. A hand goes round the index and offers what it passes to a small pool,
/// which keeps the keys that the policy's [Ranking] likes least.
///
/// - Flushed and expired keys go before any live one.
/// - Pinned keys never go, and those just written go only if a write has no other way to fit.
@NullMarked
package dev.larder.engine.eviction;

import org.jspecify.annotations.NullMarked;
