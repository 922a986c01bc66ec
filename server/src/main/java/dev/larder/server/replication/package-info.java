/// Redis's replication protocol, as a primary and as a replica.
///
/// - The data is always that of the [History] at its offset. A replica moves the offset on in the
///   same hold of the engine lock in which it runs the commands, and only past whole transactions.
/// - A primary keeps one [Backlog] for all replicas. No replica sets the pace of anything.
/// - A replica drops its data only once it holds a whole snapshot, and answers `LOADING` while it
///   has loaded only a part of one.
/// - Everything is guarded by the engine lock. Threads wait for sockets and files outside it.
@NullMarked
package dev.larder.server.replication;

import org.jspecify.annotations.NullMarked;
