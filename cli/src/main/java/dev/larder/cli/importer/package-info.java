/// Copies a running Redis Cluster into a Larder cluster, as a replica of each of its primaries.
///
/// - A slot's writes come from one [Tap], in their order, and go to one primary. Whatever would
///   change either end of that, but for a failover of the source, is an [ImportFailure].
/// - The targets replay as replicas do: nothing expires or is evicted there until the import ends.
/// - A tap's offset is always that of whole transactions, which the targets have confirmed.
/// - An [java.io.IOException] is about the source, which is tried again. A target's is fatal, since
///   nobody knows which writes it has run.
@NullMarked
package dev.larder.cli.importer;

import org.jspecify.annotations.NullMarked;
