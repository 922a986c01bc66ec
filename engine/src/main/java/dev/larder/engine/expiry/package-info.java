/// Reclaims the memory of expired keys that no command touches. Hiding them is the keyspace's job.
@NullMarked
package dev.larder.engine.expiry;

import org.jspecify.annotations.NullMarked;
