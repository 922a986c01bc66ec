/// What the sentinels agree on, and how it is stored.
///
/// - Everything here is immutable.
/// - The one kind of change replaces some shards together, if none has changed meanwhile. Applying
///   it takes no judgement, so members of different releases cannot drift apart.
/// - The names of the records' components are the stored format. See [Format].
@NullMarked
package dev.larder.sentinel.state;

import org.jspecify.annotations.NullMarked;
