package dev.larder.server.aof;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.SettingException;
import dev.larder.server.disk.Disk;
import dev.larder.server.settings.LogSettings;
import dev.larder.server.settings.Settings;
import dev.larder.server.snapshot.SnapshotWriters;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/// Keeps the log as the settings ask: turns it on and off, has it rewritten, and stops writes while
/// it fails. Its methods need the engine lock.
public final class AppendLog {
  private static final long POLL_MILLIS = 2;

  private final Engine engine;
  private final LogSettings settings;
  private final LogPlace place;
  private final SnapshotWriters writers;
  private final Executor underLock;
  private final System.Logger log;
  private final RewriteRecord record;
  private final Hold missing = new MissingLogHold(this::failure);
  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(Thread.ofPlatform().name("larder-log").factory());

  /// Null while the log is off, or its first rewrite is not done.
  private @Nullable Appender live;

  private @Nullable Rewrite rewrite;
  private @Nullable FailingLogGate refusal;
  private boolean running;

  /// Whether it has just been turned on, and no client has been told so. Until then writes are
  /// acknowledged as if it were off.
  private boolean unannounced;

  /// Why the first rewrite has failed, until there is a log.
  private @Nullable String firstFailure;

  /// The keyspace's count of changes when the log last had them all, and in the last snapshot that
  /// was saved while it was off.
  private long changesLogged;

  private long changesSaved;

  /// What the log held before [#live] added to it, and what its growth is measured from.
  private long earlierBytes;

  private long baseBytes;

  /// @param underLock runs a task at once, under the engine lock
  public AppendLog(
      Engine engine,
      Settings settings,
      LogPlace place,
      SnapshotWriters writers,
      Executor underLock,
      System.Logger log) {
    this.engine = engine;
    this.settings = settings.log();
    this.place = place;
    this.writers = writers;
    this.underLock = underLock;
    this.log = log;
    record = new RewriteRecord(engine.keyspace()::now);
    settings.configuration().onChange(this::switchOnOrOff, "appendonly");
    settings.configuration().onChange(place::refuseToMove, "dir");
    settings.configuration().onChange(this::hurry, "appendfsync");
    engine.addChore(this::keepUp);
    engine.info().add(InfoSection.PERSISTENCE, this::describe);
    engine.info().add(InfoSection.MEMORY, fields -> fields.put("mem_aof_buffer", unwrittenBytes()));
  }

  /// Starts the log anew, since the data has been replaced in a way that no effect shows. The old
  /// log stays as it is until the new one is whole.
  public void restart() {
    if (running) {
      end();
    }
  }

  /// Hears of the instant of each save, which may leave a log that is off behind.
  public void noteSave() {
    if (!settings.enabled) {
      changesSaved = engine.keyspace().changeCount();
      markIfOutdated();
    }
  }

  /// Before a shutdown: completes a log that has just been turned on, or needs a rewrite to heal.
  public void makeWhole() throws IOException {
    if (running && live != null && rewrite == null && !place.stands()) {
      live.lose("its folder is gone");
    }
    if (running && isWanting() && !engine.loading().isOn()) {
      if (engine.gates().isBusy()) {
        log.log(Level.WARNING, "Cannot complete the log while a script is half done");
      } else {
        rewriteAtOnce();
      }
    }
  }

  /// Flushes the log, and starts no more rewrites. Replies are still held until it is closed.
  public void stop() {
    running = false;
    abandonRewrite();
    markIfOutdated();
    flush();
  }

  /// Once the event loops have ended, and without the engine lock.
  public void close() {
    underLock.execute(
        () -> {
          running = false;
          end();
          place.release();
        });
    threads.close();
  }

  boolean isOn() {
    return settings.enabled;
  }

  /// Whether it is on, and a restart would not yet find the data in it.
  boolean isMissing() {
    return settings.enabled && live == null;
  }

  /// From now on, no write is acknowledged while it [is missing][#isMissing].
  void announce() {
    unannounced = false;
    refresh();
  }

  /// Why it refuses writes, if it does.
  @Nullable String failure() {
    return live == null ? firstFailure : live.failure();
  }

  /// Starts to work, once the data has loaded. The log is then whole, if it is on.
  ///
  /// @param resuming whether the data is that of the log's folder
  void open(boolean resuming) throws IOException {
    running = true;
    changesLogged = engine.keyspace().changeCount();
    if (!settings.enabled) {
      place.release();
    } else if (resuming) {
      resume(place.claim());
    } else {
      rewriteAtOnce();
    }
  }

  boolean isRewriting() {
    return rewrite != null;
  }

  Rewrite startRewrite() throws IOException {
    record.noteStart();
    try {
      rewrite = new Rewrite(place.claim(), writers, this::newAppender, threads, log);
      return rewrite;
    } catch (IOException e) {
      if (live == null) {
        place.release();
      }
      throw new IOException(noteFailure(FileErrors.reason(e)), e);
    }
  }

  /// Leaves in the folder all that the log should hold by now.
  void settle() throws IOException {
    if (rewrite != null || isWanting()) {
      rewriteAtOnce();
    }
    if (live != null) {
      live.flush();
    }
  }

  void hurry() {
    if (live != null) {
      live.hurry();
    }
  }

  private void switchOnOrOff() {
    unannounced = running && settings.enabled;
    if (running && !settings.enabled) {
      end();
      place.release();
    } else if (running && live == null && rewrite == null) {
      try {
        startRewrite();
      } catch (IOException e) {
        firstFailure = null;
        throw new SettingException(ByteText.encode(String.valueOf(e.getMessage())), "");
      }
    }
  }

  private void resume(LogFolder folder) throws IOException {
    try {
      live = newAppender(folder.openLastIncrement());
      live.follow();
      live.bind();
      List<Path> files = folder.liveFiles();
      baseBytes = Files.size(files.getFirst());
      for (Path file : files) {
        earlierBytes += Files.size(file);
      }
    } catch (IOException e) {
      throw new IOException(
          "Cannot append to the log of " + place.manifestFile() + ": " + FileErrors.reason(e), e);
    }
    refresh();
  }

  private Appender newAppender(Disk.File file) {
    var appender = new Appender(engine, settings, file, () -> underLock.execute(this::refresh));
    threads.execute(appender::run);
    return appender;
  }

  private long keepUp() {
    if (live != null) {
      live.keepUp();
    }
    if (rewrite != null) {
      rewrite.appender().keepUp();
      if (rewrite.isDone()) {
        conclude(rewrite, rewrite.finish());
      }
    } else if (running && settings.enabled && isRewriteDue()) {
      try {
        startRewrite();
        return 0;
      } catch (IOException noted) {
        refresh();
        return Long.MAX_VALUE;
      }
    }
    return rewrite == null ? Long.MAX_VALUE : POLL_MILLIS;
  }

  /// Whether the log is on, and only a rewrite can make it hold the data.
  private boolean isWanting() {
    return settings.enabled && (live == null || live.isLost());
  }

  private boolean isRewriteDue() {
    if (isWanting()) {
      return record.mayRetry(true);
    }
    long bytes = currentBytes();
    return settings.rewritePercent > 0
        && bytes > settings.rewriteLeastBytes
        && 100.0 * (bytes - baseBytes) >= (double) baseBytes * settings.rewritePercent
        && record.mayRetry(false);
  }

  private void rewriteAtOnce() throws IOException {
    Rewrite attempt = rewrite == null ? startRewrite() : rewrite;
    Rewrite.Outcome outcome = attempt.finish();
    conclude(attempt, outcome);
    if (outcome.failure() != null) {
      throw new IOException(failureText(outcome.failure()));
    }
  }

  private void abandonRewrite() {
    if (rewrite != null) {
      Rewrite.Outcome outcome = rewrite.abandon("it was cancelled");
      if (outcome.inPlace()) {
        conclude(rewrite, outcome);
      } else {
        rewrite.appender().stop();
        rewrite = null;
      }
    }
  }

  private void conclude(Rewrite attempt, Rewrite.Outcome outcome) {
    rewrite = null;
    Appender unneeded = attempt.appender();
    if (outcome.inPlace()) {
      unneeded = live;
      live = attempt.appender();
      unannounced = false;
      earlierBytes = outcome.baseBytes();
      baseBytes = currentBytes();
    }
    if (outcome.failure() == null) {
      record.noteEnd(true);
      log.log(Level.INFO, "Rewrote the log of " + place.manifestFile());
    } else {
      noteFailure(outcome.failure());
      if (outcome.inPlace()) {
        attempt.appender().lose(outcome.failure());
      }
    }
    if (unneeded != null) {
      unneeded.stop();
    }
    if (!settings.enabled) {
      end();
      place.release();
      markIfOutdated();
    }
    refresh();
  }

  private void markIfOutdated() {
    if (!settings.enabled && rewrite == null && changesSaved > changesLogged) {
      place.noteOutdated();
    }
  }

  private String noteFailure(String reason) {
    record.noteEnd(false);
    firstFailure = isMissing() ? reason : null;
    log.log(Level.WARNING, failureText(reason));
    return failureText(reason);
  }

  private static String failureText(String reason) {
    return "Cannot rewrite the log: " + reason;
  }

  private void end() {
    abandonRewrite();
    flush();
    if (live != null) {
      changesLogged = live.failure() == null ? engine.keyspace().changeCount() : changesLogged;
      live.stop();
      live = null;
    }
    firstFailure = null;
    refresh();
  }

  private void flush() {
    try {
      if (live != null) {
        live.keepUp();
        live.flush();
      }
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot flush the log: " + FileErrors.reason(e));
    }
    refresh();
  }

  /// Tells the engine how far the log is, and whether it fails.
  private void refresh() {
    String reason = failure();
    if (!Objects.equals(reason, refusal == null ? null : refusal.reason())) {
      setRefusal(reason);
    }
    long onDisk = live == null ? Holds.NOTHING : live.syncedOffset();
    if (rewrite != null && rewrite.appender().isBinding()) {
      onDisk = Math.min(onDisk, rewrite.appender().syncedOffset());
    }
    Holds holds = engine.sessions().holds();
    boolean holding = isMissing() && !unannounced;
    if (holding != holds.inForce().contains(missing)) {
      holds.set(missing, holding);
    }
    holds.setOnDisk(onDisk);
  }

  private void setRefusal(@Nullable String reason) {
    if (refusal != null) {
      engine.gates().set(refusal, false);
    }
    refusal = reason == null ? null : new FailingLogGate(reason);
    if (refusal == null) {
      log.log(Level.INFO, "The log no longer stops writes");
    } else {
      engine.gates().set(refusal, true);
      log.log(Level.WARNING, "Refusing writes, since the log cannot take them: " + reason);
    }
  }

  private long currentBytes() {
    return live == null ? 0 : earlierBytes + live.writtenBytes();
  }

  private long unwrittenBytes() {
    return (live == null ? 0 : live.unwrittenBytes())
        + (rewrite == null ? 0 : rewrite.appender().unwrittenBytes());
  }

  private void describe(Fields fields) {
    fields.put("aof_enabled", settings.enabled);
    fields.put("aof_rewrite_in_progress", rewrite != null);
    fields.put("aof_rewrite_scheduled", rewrite == null ? isWanting() : rewrite.isWaiting());
    record.describe(fields, rewrite != null);
    fields.put("aof_last_write_status", refusal == null ? "ok" : "err");
    if (settings.enabled) {
      fields.put("aof_current_size", currentBytes());
      fields.put("aof_base_size", live == null ? 0 : baseBytes);
      fields.put("aof_buffer_length", unwrittenBytes());
    }
  }
}
