/// A server as a node of a cluster. It decides nothing: the sentinels send it a slot map.
///
/// - A primary serves its slots only while the map names it with its present tenure. So after a
///   restart or a promotion it waits for a map that was agreed on later, and no old one counts.
/// - Once either end of a move has said that it is ready, it serves none of those slots until a map
///   ends that attempt. The sentinels switch the owner only when both have.
/// - Keys arrive as ordinary writes and leave as ordinary deletions, so replicas and the log follow
///   a move without knowing of it.
/// - Everything is guarded by the engine lock. Threads wait for sockets and files outside it.
@NullMarked
package dev.larder.server.cluster;

import org.jspecify.annotations.NullMarked;
