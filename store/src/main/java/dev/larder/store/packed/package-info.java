/// Short sequences packed into one block, byte for byte as in Redis's files.
///
/// - Nothing here allocates. The owner of a block makes room before it grows a sequence, and may
///   give room back afterwards.
/// - A sequence holds no addresses, so it can be copied or moved whole.
/// - Text that spells an integer is always stored as that integer.
@NullMarked
package dev.larder.store.packed;

import org.jspecify.annotations.NullMarked;
