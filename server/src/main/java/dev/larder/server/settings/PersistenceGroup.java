package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;

/// The append-only log, which Larder does not write.
final class PersistenceGroup {
  private PersistenceGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Persistence");
    group.unsupported("appendonly", YES_NO, "no", "an append-only log");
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

  static SettingType<String> fileName(String refusal) {
    return PATH.requiring(name -> !name.contains("/") && !name.contains("\\"), refusal);
  }
}
