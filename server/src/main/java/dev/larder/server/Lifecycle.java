package dev.larder.server;

import dev.larder.server.config.ConfigCommands;
import dev.larder.server.console.Console;
import dev.larder.server.process.Guest;
import dev.larder.server.process.Shutdown;
import dev.larder.server.security.RenamedCommands;
import dev.larder.server.settings.Settings;
import dev.larder.server.settings.SnapshotSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Starts a server's [Parts] and stops them, each in the order that loses no data.
final class Lifecycle {
  private final Parts parts;
  private final Optional<Guest> guest;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile @Nullable Console console;
  private volatile boolean failed;

  Lifecycle(Settings settings, Parts.Surroundings surroundings, Optional<Guest> guest) {
    this.guest = guest;
    parts = new Parts(settings, surroundings, this::closeSoon, this::fail);
  }

  Parts parts() {
    return parts;
  }

  /// Listens, runs `beforeLoading`, and loads the data. If it throws, the server must be closed.
  void start(Runnable beforeLoading) throws IOException {
    open();
    beforeLoading.run();
    if (!parts.snapshotPlace.exists() || loadData()) {
      runUnlessStopping(
          () -> {
            parts.logLoader.finishStart();
            parts.replication.start(parts.snapshotLoads.loadedAtStart());
            parts.engine.loading().set(false);
          });
    }
  }

  boolean isClosing() {
    return parts.shutdown.hasBegun() || failed;
  }

  boolean isClosed() {
    return closed.isDone();
  }

  boolean awaitClose() {
    return closed.join();
  }

  synchronized boolean closeAsOnSignal(boolean sigint) {
    SnapshotSettings snapshots = parts.settings.snapshots();
    Optional<IOException> unsaved =
        saveForShutdown(() -> sigint ? snapshots.onSigint : snapshots.onSigterm);
    if (unsaved.isPresent()) {
      parts.log.log(Level.WARNING, unsaved.get().getMessage() + ". " + Shutdown.CALLED_OFF);
      return false;
    }
    close();
    return true;
  }

  synchronized void close() {
    if (closed.isDone()) {
      return;
    }
    Optional<IOException> unsaved;
    try {
      // First, since closing the network cuts a running script short.
      unsaved = saveForShutdown(List::of);
      parts.lock.run(parts.shutdown::beginUnsaved);
      guest.ifPresent(Guest::close);
      parts.cluster.close();
      parts.replication.close();
      parts.network.close();
      parts.migration.close();
      parts.appendLog.close();
      if (console != null) {
        console.close();
      }
      parts.tls.close();

      if (!failed) {
        parts.engine.close();
      }
    } finally {
      parts.snapshotPlace.close();
      parts.pidFile.remove();
      closed.complete(!failed);
    }
    if (unsaved.isPresent()) {
      throw new UncheckedIOException(unsaved.get().getMessage(), unsaved.get());
    }
  }

  /// It holds the monitor, so that the engine's memory cannot be freed meanwhile.
  synchronized <T> T underLock(Supplier<T> action) {
    if (isClosed()) {
      throw new IllegalStateException("The server is closed");
    }
    return parts.lock.get(action);
  }

  /// It holds the monitor, so that an early `SHUTDOWN` closes nothing until all has been opened.
  private synchronized void open() throws IOException {
    // From here on, so that a start that fails at any step saves nothing.
    parts.engine.loading().set(parts.snapshotPlace.exists());
    ConfigCommands.logInVain(parts.log, parts.settings.configuration().givenInVain());
    parts.tls.loadAtStart();
    if (parts.snapshotPlace.exists()) {
      parts.cluster.useFolder();
    }
    if (guest.isPresent()) {
      guest
          .get()
          .moveIn(
              new Guest.Host(
                  parts.engine,
                  parts.settings,
                  parts.tls,
                  parts.log,
                  this::runUnlessStopping,
                  this::closeSoon));
    }
    RenamedCommands.apply(parts.settings.server().renameLines, parts.engine.commands());
    parts.userFiles.loadAtStart();
    parts.network.start(parts.tls::secure);
    if (parts.settings.server().console.port != 0) {
      console =
          new Console(parts.engine, parts.settings.server(), this::runUnlessStopping, parts.log);
    }
    if (parts.snapshotPlace.exists()) {
      parts.lock.run(parts.supervisable::useFolder);
    }
    parts.snapshotPlace.claimAtStart();
    parts.pidFile.write();
  }

  private boolean loadData() throws IOException {
    return parts.logLoader.findsLog(this::runUnlessStopping)
        ? parts.logLoader.loadAtStart(this::runUnlessStopping)
        : parts.snapshotLoads.loadAtStart(parts.snapshotPlace.file(), this::runUnlessStopping);
  }

  /// Data that a fault has left in doubt is never saved.
  private Optional<IOException> saveForShutdown(Supplier<List<String>> words) {
    return parts.lock.get(
        () -> {
          try {
            if (!failed && !isClosed()) {
              parts.shutdown.begin(words.get());
            }
            return Optional.empty();
          } catch (IOException e) {
            return Optional.of(e);
          }
        });
  }

  /// Once a shutdown has begun, which it does under the lock, the engine may be freed.
  private boolean runUnlessStopping(Runnable step) {
    parts.lock.giveWay();
    return parts.lock.get(
        () -> {
          boolean stopping = isClosing();
          if (!stopping) {
            step.run();
          }
          return !stopping;
        });
  }

  private void fail(Throwable fault) {
    failed = true;
    parts.log.log(
        Level.ERROR, "Stopping, since the data may be damaged. This is a bug in Larder.", fault);
    closeSoon();
  }

  /// For a loop's thread, which cannot wait for its own end.
  private void closeSoon() {
    Thread.ofPlatform().name("larder-shutdown").start(this::close);
  }
}
