/// Channels, their subscribers, and the notifications that the keyspace publishes on them.
///
/// - A message is encoded once, and copied to each subscriber's output under the engine lock. So
///   all subscribers see all messages in one order, whichever loops they and the publishers are on.
/// - While no one is subscribed, nothing here is on the path of another command.
@NullMarked
package dev.larder.engine.pubsub;

import org.jspecify.annotations.NullMarked;
