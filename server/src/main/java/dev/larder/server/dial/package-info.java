/// Opens the blocking sockets by which replicas, nodes, sentinels and tools reach a server.
@NullMarked
package dev.larder.server.dial;

import org.jspecify.annotations.NullMarked;
