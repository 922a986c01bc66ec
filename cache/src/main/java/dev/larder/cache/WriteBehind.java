package dev.larder.cache;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Writes that are queued on the server, and reach the database later. Reads see them at once.
///
/// They take no part in transactions. Change a key only through its queue, or a queued write will
/// undo the change.
public interface WriteBehind<K, V> {
  /// One queued write.
  ///
  /// @param value the new row; empty to delete it
  /// @param version above that of every earlier write to this cache
  record Write<K, V>(K key, Optional<V> value, long version) {}

  /// Applies queued writes to the database.
  @FunctionalInterface
  interface Writer<K, V> {
    /// Returns only after the commit. A batch has one write for a key at most. After a crash a
    /// write may come again, so applying it twice must do no harm.
    void write(List<Write<K, V>> batch) throws Exception;
  }

  /// Returns once the server has the write.
  ///
  /// @throws OverloadedException if the queue stays full for `maxWait`
  /// @throws ServerUnavailableException if the server does not confirm the write, which may then
  ///   have been queued or not
  void put(K key, V value);

  /// As [#put], for a deletion.
  void delete(K key);

  /// How many keys have a write queued, from any process.
  long pending();

  /// The keys, as text, of the writes that the database kept refusing, each with the last error. A
  /// later write to a key replaces its dead letter.
  Map<String, String> deadLetters();

  void retryDeadLetters();
}
