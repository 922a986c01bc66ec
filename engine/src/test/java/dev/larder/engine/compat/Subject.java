package dev.larder.engine.compat;

import dev.larder.resp.Reply;
import java.util.List;

/// A server under comparison. It starts empty, and its clock moves only when told to.
interface Subject extends AutoCloseable {
  /// Gives a fresh subject whose clients speak a version of RESP.
  interface Source {
    Subject open(int protocol);
  }

  /// Sends a request on the connection with that number, which is opened at its first use.
  Reply call(int client, List<String> words);

  /// Sends a request unless `words` is empty, and gives all that the connection has been sent since
  /// it was last read, pushes too.
  List<Reply> drain(int client, List<String> words);

  void advance(long millis);

  /// Sets `notify-keyspace-events`.
  void notifyOf(String eventClasses);

  @Override
  void close();
}
