package dev.larder.engine.client;

import dev.larder.resp.RespWriter;
import java.net.InetAddress;
import java.util.function.Supplier;

/// A session's connection, as the server provides it. Every method is called under the engine lock,
/// on any thread.
public interface Link {
  /// Where the session's replies go.
  RespWriter replies();

  /// Whether so many replies are unsent that no more requests should run for now.
  boolean isBackedUp();

  /// The client's address as `host:port`, or the socket's path and `:0`.
  String remoteAddress();

  String localAddress();

  boolean isUnixSocket();

  /// Whether the client is on the loopback interface or the Unix socket.
  default boolean isLocal() {
    return isUnixSocket() || InetAddress.ofLiteral(hostOf(remoteAddress())).isLoopbackAddress();
  }

  /// An address without its port, and without the brackets of IPv6.
  static String hostOf(String address) {
    int port = Math.max(0, address.lastIndexOf(':'));
    return address.startsWith("[") ? address.substring(1, port - 1) : address.substring(0, port);
  }

  /// The bytes received and not yet run.
  long inputBytes();

  /// The bytes of replies that the system has not yet taken.
  long outputBytes();

  /// Sends what was written to [#replies] outside the session's own turn, and offers its waiting
  /// requests again.
  void wake();

  /// While a [Hold] is in force: the reply between two marks of [#replies] answers a write, after
  /// which the effect stream stood at `offset`.
  default void noteWrite(long replyStart, long replyEnd, long offset) {}

  /// Offers it the making of the running command's reply, which takes long and needs no lock. If it
  /// takes that on, the command writes nothing.
  default boolean takesOver(Supplier<byte[]> reply) {
    return false;
  }

  /// Closes the connection soon, without waiting for its replies to leave.
  void abort();
}
