package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.HIDDEN;
import static dev.larder.server.config.Setting.Trait.INSTRUCTION;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.bytes;
import static dev.larder.server.config.Types.integer;
import static dev.larder.server.config.Types.number;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// Settings for parts of Redis that have no counterpart in Larder.
final class InternalsGroup {

  private InternalsGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Redis's internals");
    group.kept("activedefrag", YES_NO, "no", "Larder always compacts its memory.");
    group.kept(
        "active-defrag-ignore-bytes",
        bytes(1),
        "100mb",
        "The waste that defragmentation puts up with.");
    group.kept(
        "active-defrag-threshold-lower",
        integer(0, 1000),
        "10",
        "The percentage of waste at which it starts.");
    group.kept(
        "active-defrag-threshold-upper",
        integer(0, 1000),
        "100",
        "The percentage of waste at which it works hardest.");
    group.kept("active-defrag-cycle-min", integer(1, 99), "1", "Its least share of the CPU.");
    group.kept("active-defrag-cycle-max", integer(1, 99), "25", "Its greatest share of the CPU.");
    group.kept(
        "active-defrag-max-scan-fields",
        number(1, Long.MAX_VALUE),
        "1000",
        "The largest collection that it moves in one step.");
    group.kept(
        "active-expire-effort", integer(1, 10), "1", "Larder has `expire-strategy` instead.");
    group.kept("activerehashing", YES_NO, "yes", "Larder's index grows a segment at a time.");
    group.kept("dynamic-hz", YES_NO, "yes", "Whether `hz` rises with the number of clients.");
    group.kept("jemalloc-bg-thread", YES_NO, "yes", "Larder has an allocator of its own.");
    group
        .kept("disable-thp", YES_NO, "yes", "Huge pages hurt only a server that forks.")
        .with(FIXED);
    group.kept(
        "max-new-connections-per-cycle",
        integer(1, 1000),
        "10",
        "The connections accepted in one turn.");
    group
        .kept("server-cpulist", TEXT, "", "The cores for the main threads. Use `taskset`.")
        .alias("server_cpulist")
        .with(FIXED);
    group
        .kept("bio-cpulist", TEXT, "", "The cores for background threads.")
        .alias("bio_cpulist")
        .with(FIXED);
    group
        .kept("aof-rewrite-cpulist", TEXT, "", "The cores for a forked log rewrite.")
        .alias("aof_rewrite_cpulist")
        .with(FIXED);
    group
        .kept("bgsave-cpulist", TEXT, "", "The cores for a forked snapshot.")
        .alias("bgsave_cpulist")
        .with(FIXED);
    group
        .kept("always-show-logo", YES_NO, "no", "Whether the log opens with a picture.")
        .with(FIXED);
    group.kept("set-proc-title", YES_NO, "yes", "Whether the process renames itself.").with(FIXED);
    group.kept(
        "proc-title-template",
        TEXT,
        "{title} {listen-addr} {server-mode}",
        "The name that it takes.");
    group.kept("crash-log-enabled", YES_NO, "yes", "Whether a crash is reported at length.");
    group.kept("crash-memcheck-enabled", YES_NO, "yes", "Whether memory is tested after a crash.");
    group.kept("ignore-warnings", TEXT, "", "The checks of the kernel to skip.");
    group.kept("locale-collate", TEXT, "", "The locale in which text is sorted.");

    group
        .kept(
            "key-load-delay",
            integer(Integer.MIN_VALUE, Integer.MAX_VALUE),
            "0",
            "Slows loading, for tests.")
        .with(HIDDEN);
    group
        .kept(
            "rdb-key-save-delay",
            integer(Integer.MIN_VALUE, Integer.MAX_VALUE),
            "0",
            "Slows saving, for tests.")
        .with(HIDDEN);
    group
        .kept(
            "loading-process-events-interval-bytes",
            bytes(1024),
            "512kb",
            "What is loaded between two polls.")
        .with(HIDDEN);
    group
        .kept("use-exit-on-panic", YES_NO, "no", "Whether a crash leaves no core dump.")
        .with(HIDDEN);
    group
        .kept("aof-disable-auto-gc", YES_NO, "no", "Whether old log files stay, for tests.")
        .with(HIDDEN);
    group
        .kept(
            "cluster-ping-interval",
            COUNT,
            "0",
            "The milliseconds between nodes' pings, for tests.")
        .with(HIDDEN);
    group
        .kept("watchdog-period", NATURAL, "0", "The stall at which a stack trace is logged.")
        .with(HIDDEN);
    group
        .kept("repl-rdb-channel", YES_NO, "yes", "Whether a full sync has its own connection.")
        .with(HIDDEN);
    group
        .kept(
            "lua-enable-deprecated-api",
            YES_NO,
            "no",
            "Whether scripts get Lua's environment functions.")
        .with(HIDDEN, FIXED);

    group.kept("io-threads-do-reads", YES_NO, "no", "Obsolete in Redis.").with(INSTRUCTION);
    group.kept("lua-replicate-commands", YES_NO, "yes", "Obsolete in Redis.").with(INSTRUCTION);
    group.kept("list-max-ziplist-entries", COUNT, "512", "Obsolete in Redis.").with(INSTRUCTION);
    group.kept("list-max-ziplist-value", BYTES, "64", "Obsolete in Redis.").with(INSTRUCTION);
  }
}
