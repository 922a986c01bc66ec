/// Every decision of a sentinel. It has no sockets, files or threads: it acts through a [World], is
/// given its time, and is called by one thread at a time.
///
/// - Every member checks every server. Only the Raft leader gives orders, grants leases and
///   proposes changes.
/// - A decision is in the ledger before any server hears of it.
/// - The leader grants a lease from a reading of the primary's clock only after a majority has
///   confirmed its term, later than it got that reading. So no such lease outlasts the election of
///   another leader by more than its length, which that leader waits out.
/// - A server is promoted only when the leases of the primary before it have all run out, or that
///   primary has been fenced or has restarted.
@NullMarked
package dev.larder.sentinel.watch;

import org.jspecify.annotations.NullMarked;
