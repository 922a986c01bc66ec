/// A ranked B+ tree: items in their owner's order, found by key or by position.
///
/// - An item is the address of a block that the owner allocates. A leaf holds nothing else.
/// - All leaves are equally deep, and no node is empty.
/// - A branch knows exactly the first item, its key and the number of items below each child.
/// - Nodes point only down, so the compactor can move them. A cursor remembers its way back up.
@NullMarked
package dev.larder.store.tree;

import org.jspecify.annotations.NullMarked;
