/// Looks into users' keys and values: how a key is spelled, whether a value can change, and whether
/// a copy is like its original.
@NullMarked
package dev.larder.cache.internal.objects;

import org.jspecify.annotations.NullMarked;
