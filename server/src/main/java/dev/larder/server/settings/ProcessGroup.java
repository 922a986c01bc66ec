package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.PROTECTED;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The server as a process: its folder, its log and who watches over it.
final class ProcessGroup {
  private static final SettingType<Path> FOLDER =
      PATH.map(ProcessGroup::folder, folder -> folder.toAbsolutePath().toString());
  private static final SettingType<List<String>> OOM_SCORES =
      WORDS
          .requiring(scores -> scores.size() == 3, "wrong number of arguments")
          .requiring(
              scores -> scores.stream().allMatch(ProcessGroup::isOomScore),
              "Invalid oom-score-adj-values, elements must be between -2000 and 2000.");

  private ProcessGroup() {}

  static void declare(Configuration configuration, ServerSettings server, ProcessSettings process) {
    SettingGroup group = configuration.group("Process and log");
    group
        .obeyed(
            "dir",
            FOLDER,
            () -> server.dir,
            value -> server.dir = value,
            "The folder that relative paths start from.")
        .with(PROTECTED)
        .defaultShownAs("the working folder");
    group
        .obeyed(
            "pidfile",
            PATH,
            () -> process.pidFile,
            value -> process.pidFile = value,
            "A file that holds the process's id while the server runs.")
        .with(FIXED);
    group
        .obeyed(
            "daemonize",
            YES_NO,
            () -> process.daemonize,
            value -> process.daemonize = value,
            "Whether `larder` returns once the server is ready, and leaves it running. Not when"
                + " embedded.")
        .with(FIXED);
    group
        .obeyed(
            "supervised",
            oneOf("upstart", "systemd", "auto", "no"),
            () -> process.supervisor,
            value -> process.supervisor = value,
            "With `systemd` or `auto`, `larder` tells systemd when it is ready. Not when embedded.")
        .with(FIXED);
    group.obeyed(
        "loglevel",
        oneOf(LogLevel.class),
        () -> process.logLevel,
        value -> process.logLevel = value,
        "The least weighty messages that are logged.");
    group
        .obeyed(
            "logfile",
            PATH,
            () -> process.logFile,
            value -> process.logFile = value,
            "The log's file. Empty for standard output or, when embedded, the `System.Logger`.")
        .with(FIXED);
    group.obeyed(
        "hide-user-data-from-log",
        YES_NO,
        () -> process.hideUserData,
        value -> process.hideUserData = value,
        "Whether a fault is logged without its message, which could quote a key or a value.");
    group.unsupported("syslog-enabled", YES_NO, "no", "logging to syslog").with(FIXED);
    group.kept("syslog-ident", TEXT, "redis", "The program's name in syslog.").with(FIXED);
    group
        .kept(
            "syslog-facility",
            oneOf(
                "user", "local0", "local1", "local2", "local3", "local4", "local5", "local6",
                "local7"),
            "local0",
            "Its facility in syslog.")
        .with(FIXED);
    group.unsupported(
        "oom-score-adj",
        oneOf("no", "yes", "relative", "absolute"),
        "no",
        "steering the kernel's out-of-memory killer");
    group.kept(
        "oom-score-adj-values",
        OOM_SCORES,
        "0 200 800",
        "That killer's scores for a primary, a replica and a fork.");
  }

  private static Path folder(String name) {
    try {
      Path folder = Path.of(name).toRealPath();
      if (!Files.isDirectory(folder)) {
        throw new SettingException("Not a directory");
      }
      return folder;
    } catch (IOException e) {
      throw new SettingException(FileErrors.reason(e));
    }
  }

  private static boolean isOomScore(String word) {
    return word.matches("-?[0-9]{1,4}") && Math.abs(Integer.parseInt(word)) <= 2000;
  }
}
