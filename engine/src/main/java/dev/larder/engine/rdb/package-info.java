/// The elements of Redis's RDB encoding: lengths, strings, packs and checksums. Each data type has
/// a [dev.larder.engine.rdb.Codec] of its own, which is built from them.
///
/// - Input is hostile until checked. No length is believed beyond the bytes that are left, so what
///   is allocated is in proportion to what was sent.
/// - Whatever is wrong with it ends in an [dev.larder.engine.rdb.RdbException].
@NullMarked
package dev.larder.engine.rdb;

import org.jspecify.annotations.NullMarked;
