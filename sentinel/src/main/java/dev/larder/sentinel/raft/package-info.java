/// Keeps the ledger in an Apache Ratis group. No other package knows Ratis.
@NullMarked
package dev.larder.sentinel.raft;

import org.jspecify.annotations.NullMarked;
