/// A server's side of failover: it obeys the sentinels, and as a primary writes only under a lease.
///
/// - A lease is timed on the primary's own monotonic clock, from a moment before its grantor began
///   to count. So no two clocks are compared, and a late message can only make a lease shorter.
/// - An [Order] names the run that it is meant for and the version of the sentinels' state that it
///   came from. One that is late, or outlived its server, is refused.
/// - [Supervision] and [Lease] have no sockets, files or threads, so that they can be simulated.
/// - Callers hold the engine lock.
@NullMarked
package dev.larder.server.supervision;

import org.jspecify.annotations.NullMarked;
