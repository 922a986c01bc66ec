package dev.larder.server.net;

import dev.larder.engine.Engine;
import dev.larder.server.settings.IoTransport;
import dev.larder.server.settings.ServerSettings;
import io.netty.channel.Channel;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A server's event loops and listening sockets.
public final class Network implements AutoCloseable {
  private final Shared shared;
  private final List<EventLoop> loops = new ArrayList<>();
  private final Consumer<Throwable> onFailure;
  private @Nullable Listeners listeners;
  private IoTransport transport = IoTransport.AUTO;
  private int nextLoop;

  /// Prepares a network, which serves nothing until it is started.
  ///
  /// @param onFailure hears, on a loop's thread, of a fault that the server cannot go on from
  public Network(
      Engine engine,
      EngineLock lock,
      ServerSettings settings,
      System.Logger log,
      Consumer<Throwable> onFailure) {
    var stats = new NetworkStats();
    shared = new Shared(engine, lock, settings, stats, new ClientLimits(settings, stats, log), log);
    this.onFailure = onFailure;
    engine.scripting().whileBusy(this::serveBesideScript);
  }

  /// Starts serving. After a failure, [#close] frees what was started.
  ///
  /// @param secure prepares, under the engine lock, each channel that comes to the TLS port
  public void start(Consumer<Channel> secure) throws IOException {
    IoTransport wanted = shared.settings().transport;
    Transport chosen =
        Transport.available(wanted)
            .filter(this::startLoops)
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        "This system does not allow io-transport "
                            + wanted.name().toLowerCase(Locale.ROOT)
                            + ". Set it to auto."));
    transport = chosen.kind();
    listeners = new Listeners(shared, chosen, loops.getFirst(), this::nextLoop);
    listeners.open(secure);
  }

  public List<SocketAddress> addresses() {
    return listeners == null ? List.of() : listeners.addresses();
  }

  /// The transport in use.
  public IoTransport transport() {
    return transport;
  }

  public NetworkStats stats() {
    return shared.stats();
  }

  public EngineLock lock() {
    return shared.lock();
  }

  /// Closes every socket, and waits for the loops to end. Not for a loop's own thread to call.
  @Override
  public void close() {
    if (listeners != null) {
      listeners.close();
    }
    stopLoops();
    try {
      if (listeners != null) {
        listeners.removeSocketFile();
      }
    } catch (IOException e) {
      shared.log().log(Level.WARNING, "Cannot remove the Unix socket: " + e.getMessage());
    }
  }

  /// A transport can load and still fail here, as io_uring does when locked memory runs short.
  private boolean startLoops(Transport candidate) {
    try {
      while (loops.size() < shared.settings().ioThreads) {
        var loop =
            new EventLoop(
                shared,
                "larder-loop-" + loops.size(),
                candidate.handlers(),
                loops.isEmpty() ? null : loops.getFirst(),
                onFailure);
        loop.start();
        loops.add(loop);
      }
      return true;
    } catch (RuntimeException e) {
      shared.log().log(Level.INFO, "Cannot use " + candidate.kind() + ": " + e.getMessage());
      stopLoops();
      return false;
    }
  }

  /// The first loop goes first, since it hands connections to the others.
  private void stopLoops() {
    loops.forEach(EventLoop::stop);
    loops.clear();
  }

  private boolean serveBesideScript() {
    return loops.stream().filter(EventLoop::isCurrent).allMatch(EventLoop::serveBesideScript);
  }

  private EventLoop nextLoop() {
    nextLoop = (nextLoop + 1) % loops.size();
    return loops.get(nextLoop);
  }
}
