/// What the sentinels and the nodes of a cluster tell each other, and the link that carries it.
/// Every record here is immutable.
@NullMarked
package dev.larder.server.cluster.map;

import org.jspecify.annotations.NullMarked;
