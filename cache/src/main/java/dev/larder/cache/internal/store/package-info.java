/// The few operations that the cache needs of a server, and an in-memory stand-in for them.
///
/// - A watch that was taken before a read fires on any change after that read.
/// - A shard is one connection to one run of one server. Once closed it stays closed, and all its
///   watches have fired.
@NullMarked
package dev.larder.cache.internal.store;

import org.jspecify.annotations.NullMarked;
