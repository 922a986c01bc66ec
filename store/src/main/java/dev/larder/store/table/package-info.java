/// The packed table: a map of byte strings that keeps them inside its own pages.
///
///     rows -> page -> slot -> pair
///
/// The hash index spends an address, a share of a bucket and a block's rounding on each member,
/// some 20 bytes, so that the member stays where it is. Nothing refers to a set's members or a
/// hash's fields from elsewhere, so this table packs them instead, for about 6 bytes each.
///
/// - A hash's top bits choose the row, and its lowest ones are the tag.
/// - A page is grown, split or merged alone. Pages are in hash order, so a cursor is a hash.
/// - Each table salts its hashes. Otherwise a few keys copied from a big table, in its order, would
///   share so many top bits as to need all its rows.
/// - A change allocates before it alters anything, and a removal never fails.
@NullMarked
package dev.larder.store.table;

import org.jspecify.annotations.NullMarked;
