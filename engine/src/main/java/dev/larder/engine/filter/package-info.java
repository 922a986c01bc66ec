/// Bloom and cuckoo filters, with RedisBloom's commands and replies. Many of its errors lack a
/// code.
///
/// A new filter's shape may come from the settings, so its creation enters the effect stream as a
/// `RESERVE` that spells all of it out.
@NullMarked
package dev.larder.engine.filter;

import org.jspecify.annotations.NullMarked;
