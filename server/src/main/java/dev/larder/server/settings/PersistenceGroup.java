package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.PROTECTED;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.util.List;

/// Snapshots and the append-only log, which Larder does not write.
final class PersistenceGroup {
  private static final SettingType<List<String>> SAVE_POINTS =
      WORDS
          .requiring(PersistenceGroup::areSavePoints, "Invalid save parameters")
          .shaped(SettingType.Shape.LINES);
  private static final SettingType<String> SHUTDOWN_FLAG =
      oneOf("default", "save", "nosave", "now", "force");

  /// With no snapshot to write and no replica to wait for, every other flag comes to the default.
  private static final SettingType<String> UNSAVED_SHUTDOWN =
      WORDS.map(
          flags ->
              flags.stream().map(SHUTDOWN_FLAG::parse).toList().contains("save")
                  ? "save"
                  : "default",
          List::of);

  private PersistenceGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Persistence");
    group.unsupported("save", SAVE_POINTS, "", "snapshots");
    group.unsupported("appendonly", YES_NO, "no", "an append-only log");
    group.unsupported("shutdown-on-sigint", UNSAVED_SHUTDOWN, "default", "a snapshot at shutdown");
    group.unsupported("shutdown-on-sigterm", UNSAVED_SHUTDOWN, "default", "a snapshot at shutdown");
    group
        .kept(
            "dbfilename",
            fileName("dbfilename can't be a path, just a filename"),
            "dump.rdb",
            "The snapshot's file.")
        .with(PROTECTED);
    group.kept(
        "stop-writes-on-bgsave-error",
        YES_NO,
        "yes",
        "Whether writes stop after a failed snapshot.");
    group.kept("rdbcompression", YES_NO, "yes", "Whether a snapshot's strings are compressed.");
    group.kept("rdbchecksum", YES_NO, "yes", "Whether a snapshot ends in a checksum.").with(FIXED);
    group.kept(
        "rdb-del-sync-files",
        YES_NO,
        "no",
        "Whether a snapshot made only for a replica is deleted.");
    group.kept(
        "rdb-save-incremental-fsync",
        YES_NO,
        "yes",
        "Whether a snapshot is flushed as it is written.");
    group.kept(
        "sanitize-dump-payload",
        oneOf("no", "yes", "clients"),
        "no",
        "Whose serialized values are checked in depth.");
    group
        .kept(
            "appendfilename",
            fileName("appendfilename can't be a path, just a filename"),
            "appendonly.aof",
            "How the names of the log's files begin.")
        .with(FIXED);
    group
        .kept(
            "appenddirname",
            fileName("appenddirname can't be a path, just a dirname"),
            "appendonlydir",
            "The log's folder.")
        .with(FIXED);
    group.kept(
        "appendfsync",
        oneOf("everysec", "always", "no"),
        "everysec",
        "How often the log is flushed to disk.");
    group.kept(
        "no-appendfsync-on-rewrite", YES_NO, "no", "Whether flushing pauses during a rewrite.");
    group.kept(
        "auto-aof-rewrite-percentage", NATURAL, "100", "The growth at which the log is rewritten.");
    group.kept(
        "auto-aof-rewrite-min-size", BYTES, "64mb", "The size below which the log is left alone.");
    group.kept("aof-load-truncated", YES_NO, "yes", "Whether a log with a torn end loads.");
    group.kept(
        "aof-use-rdb-preamble", YES_NO, "yes", "Whether a rewritten log starts as a snapshot.");
    group.kept("aof-timestamp-enabled", YES_NO, "no", "Whether the log notes the time.");
    group.kept(
        "aof-rewrite-incremental-fsync", YES_NO, "yes", "Whether a rewrite is flushed as it goes.");
  }

  private static boolean areSavePoints(List<String> words) {
    return String.join(" ", words).matches("([1-9][0-9]*+ [0-9]++( |$))*+");
  }

  private static SettingType<String> fileName(String refusal) {
    return PATH.requiring(name -> !name.contains("/") && !name.contains("\\"), refusal);
  }
}
