package dev.larder.server.process;

import dev.larder.engine.Engine;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.util.concurrent.Executor;

/// A program that borrows a server's sockets, users, channels and log to answer commands of its
/// own, as a sentinel does.
public interface Guest extends AutoCloseable {
  /// What the server lends.
  ///
  /// @param underLock runs a step under the engine lock, unless the server is stopping
  /// @param stop begins to stop the server, and does not wait
  record Host(
      Engine engine,
      Settings settings,
      Tls tls,
      System.Logger log,
      Executor underLock,
      Runnable stop) {}

  /// Called before the server loads its users and listens. The server then keeps no data in files.
  void moveIn(Host host) throws IOException;

  /// Called without the engine lock, whether or not it has moved in.
  @Override
  void close();
}
