package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.PROTECTED;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.nameInFolder;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import dev.larder.server.settings.SnapshotSettings.SavePoint;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// When and how snapshots are written.
final class SnapshotGroup {
  private static final SettingType<List<SavePoint>> SAVE_POINTS =
      WORDS
          .requiring(SnapshotGroup::areSavePoints, "Invalid save parameters")
          .map(SnapshotGroup::toSavePoints, SnapshotGroup::toWords)
          .shown("seconds changes ...")
          .shaped(SettingType.Shape.LINES);
  private static final SettingType<String> SHUTDOWN_WORD =
      oneOf("default", "save", "nosave", "now", "force");
  private static final SettingType<List<String>> SHUTDOWN_WORDS =
      WORDS
          .map(words -> words.stream().map(SHUTDOWN_WORD::parse).toList(), words -> words)
          .requiring(
              words -> !(words.contains("save") && words.contains("nosave")),
              "shutdown options SAVE and NOSAVE can't be used simultaneously");

  private SnapshotGroup() {}

  static void declare(
      Configuration configuration, EngineSettings engine, SnapshotSettings snapshots) {
    SettingGroup group = configuration.group("Persistence");
    group.obeyed(
        "save",
        SAVE_POINTS,
        () -> snapshots.savePoints,
        value -> snapshots.savePoints = value,
        "A snapshot is written when, for any pair, the last is that old and that much has changed."
            + " Empty for never.");
    group
        .obeyed(
            "dbfilename",
            nameInFolder("dbfilename", "filename"),
            () -> snapshots.fileName,
            value -> snapshots.fileName = value,
            "The snapshot's file, in `dir`.")
        .with(PROTECTED);
    group.obeyed(
        "stop-writes-on-bgsave-error",
        YES_NO,
        () -> snapshots.stopsWritesOnFailure,
        value -> snapshots.stopsWritesOnFailure = value,
        "Whether writes are refused while the snapshots that `save` asks for fail.");
    group.obeyed(
        "rdbcompression",
        YES_NO,
        () -> engine.rdbCompression,
        value -> engine.rdbCompression = value,
        "Whether strings are compressed in snapshots and by `DUMP`.");
    group
        .obeyed(
            "rdbchecksum",
            YES_NO,
            () -> snapshots.checksum,
            value -> snapshots.checksum = value,
            "Whether a snapshot gets a checksum. One that it has is always verified.")
        .with(FIXED);
    group.obeyed(
        "rdb-save-incremental-fsync",
        YES_NO,
        () -> snapshots.syncsEarly,
        value -> snapshots.syncsEarly = value,
        "Whether a snapshot is flushed as it is written, and not only at its end.");
    group.obeyed(
        "shutdown-on-sigint",
        SHUTDOWN_WORDS,
        () -> snapshots.onSigint,
        value -> snapshots.onSigint = value,
        "The options of the `SHUTDOWN` that Ctrl-C stands for.");
    group.obeyed(
        "shutdown-on-sigterm",
        SHUTDOWN_WORDS,
        () -> snapshots.onSigterm,
        value -> snapshots.onSigterm = value,
        "The options of the `SHUTDOWN` that SIGTERM stands for.");
    group.kept(
        "rdb-del-sync-files",
        YES_NO,
        "no",
        "Whether a snapshot made only for a replica is deleted.");
    group.kept(
        "sanitize-dump-payload",
        oneOf("no", "yes", "clients"),
        "no",
        "Whose serialized values are checked in depth. Larder checks everyone's.");
  }

  private static boolean areSavePoints(List<String> words) {
    return String.join(" ", words).matches("([1-9][0-9]{0,17}+ [0-9]{1,18}+( |$))*+");
  }

  private static List<SavePoint> toSavePoints(List<String> words) {
    return IntStream.range(0, words.size() / 2)
        .mapToObj(
            i ->
                new SavePoint(
                    Long.parseLong(words.get(2 * i)), Long.parseLong(words.get(2 * i + 1))))
        .toList();
  }

  private static List<String> toWords(List<SavePoint> points) {
    return points.stream()
        .flatMap(point -> Stream.of(point.seconds(), point.changes()))
        .map(String::valueOf)
        .toList();
  }
}
