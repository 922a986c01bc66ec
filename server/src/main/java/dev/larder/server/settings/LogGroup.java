package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.nameInFolder;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// The append-only log.
final class LogGroup {
  private LogGroup() {}

  static void declare(Configuration configuration, LogSettings log) {
    SettingGroup group = configuration.group("Persistence");
    group.obeyed(
        "appendonly",
        YES_NO,
        () -> log.enabled,
        value -> log.enabled = value,
        "Whether every write is appended to a log, which a start then loads.");
    group
        .obeyed(
            "appendfilename",
            nameInFolder("appendfilename", "filename"),
            () -> log.fileName,
            value -> log.fileName = value,
            "How the names of the log's files begin.")
        .with(FIXED);
    group
        .obeyed(
            "appenddirname",
            nameInFolder("appenddirname", "dirname"),
            () -> log.folderName,
            value -> log.folderName = value,
            "The log's folder, in `dir`.")
        .with(FIXED);
    group.obeyed(
        "appendfsync",
        oneOf(LogSettings.Fsync.class),
        () -> log.fsync,
        value -> log.fsync = value,
        "When the log is flushed to the disk: each second, before each reply, or when the system"
            + " chooses.");
    group.obeyed(
        "auto-aof-rewrite-percentage",
        NATURAL,
        () -> log.rewritePercent,
        value -> log.rewritePercent = value,
        "The growth since its last rewrite at which the log is rewritten. 0 for never.");
    group.obeyed(
        "auto-aof-rewrite-min-size",
        BYTES,
        () -> log.rewriteLeastBytes,
        value -> log.rewriteLeastBytes = value,
        "The size up to which the log is left alone.");
    group.obeyed(
        "aof-load-truncated",
        YES_NO,
        () -> log.loadsTorn,
        value -> log.loadsTorn = value,
        "Whether a log with a torn end loads.");
    group.obeyed(
        "aof-timestamp-enabled",
        YES_NO,
        () -> log.notesTime,
        value -> log.notesTime = value,
        "Whether the log notes each second in which something changed.");
    group.kept(
        "no-appendfsync-on-rewrite",
        YES_NO,
        "no",
        "Whether flushing pauses during a rewrite. Larder's never does.");
    group.kept(
        "aof-use-rdb-preamble",
        YES_NO,
        "yes",
        "Whether a rewritten log starts as a snapshot. Larder's always does.");
    group.kept(
        "aof-rewrite-incremental-fsync",
        YES_NO,
        "yes",
        "Whether a rewrite is flushed as it goes. Larder follows `rdb-save-incremental-fsync`.");
  }
}
