/// Reaches Larder, Redis or Valkey: standalone, under Sentinel or as a Cluster.
///
/// Lettuce's own reconnection and routing are off. They would replay a request on a new connection,
/// which has lost the old one's tracking and may lead to a server with another history.
///
/// Each node is its own circuit breaker: an unanswered heartbeat closes its session, requests then
/// fail at once, and every later heartbeat tries to connect again.
@NullMarked
package dev.larder.cache.internal.redis;

import org.jspecify.annotations.NullMarked;
