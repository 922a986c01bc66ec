/// The hash index: finds members by key, and by the time at which they fall due.
///
///     directory -> segment -> bucket -> slot -> member
///
/// A hash's top bits choose the segment, the next ones the bucket, and its lowest ones are the tag.
///
/// - A segment is resized, split or merged alone, so no operation's cost grows with the index.
/// - Segments and buckets are in hash order, so a cursor is a hash and outlives any resizing.
/// - A slot's hint, and its segment's leaf in the [DueTree], are never later than the time at which
///   its member is due.
@NullMarked
package dev.larder.store.index;

import org.jspecify.annotations.NullMarked;
