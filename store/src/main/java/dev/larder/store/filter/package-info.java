/// Bloom and cuckoo filters, which hash, size and lay out their data as RedisBloom does.
///
/// - A filter grows by gaining a layer. Layers never change their size.
/// - Any content of a layer is valid, so only a filter's shape needs checking when it comes from
///   outside. The methods that take a shape check it.
/// - To save a filter, read its `shape()` and its [layers][dev.larder.store.filter.Filter#layers].
///   To rebuild it, `start` with that shape, and fill each layer that `addLayer` returns.
@NullMarked
package dev.larder.store.filter;

import org.jspecify.annotations.NullMarked;
