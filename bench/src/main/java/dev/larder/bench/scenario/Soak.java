package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/// A long run of everything at once, on Larder alone: every type, expiry, eviction, scripts,
/// snapshots, a replica, and clients that come and go. The replica shares the load's core.
final class Soak implements Scenario {
  private static final long LIMIT_MEGABYTES = 256;
  private static final long LEAST_LIMIT_MEGABYTES = 48;
  private static final Duration SPELL = Duration.ofSeconds(5);
  private static final Duration LONGEST_WARM_UP = Duration.ofMinutes(2);
  private static final Duration LONGEST_BRIEF_LIFE = Duration.ofSeconds(2);
  private static final Duration CATCH_UP_LIMIT = Duration.ofMinutes(1);

  /// Each spell takes the next size, and each cycle of them has one snapshot.
  private static final List<Integer> VALUE_BYTES = List.of(30, 300, 100, 1000);

  private static final double FLAT_PERCENT = 5;
  private static final double LONGEST_STALL_MILLIS = 20;

  private static final Load MIX =
      Load.of(
              "GET text:%k",
              "SET text:%k %v",
              "SET text:%k %v EX 360000",
              "SET brief:%n %v PX " + LONGEST_BRIEF_LIFE.toMillis(),
              "DEL text:%k list:%k",
              "HSET hash:%k field:%m %v; HGETALL hash:%K",
              "HSET timed:%m %k %v; HPEXPIRE timed:%M 1000 FIELDS 1 %K",
              "RPUSH list:%k %v %r; LTRIM list:%K -20 -1",
              "SADD set:%k %m %r",
              "ZADD scores:%k %m member:%r",
              "PFADD visitors:%m %n",
              "SETBIT flags:%k %m 1",
              "BF.ADD seen:%k %n",
              "HSET shelf:%m field:%m %v",
              "ZADD board %r member:%k; ZREMRANGEBYRANK board 0 -20001",
              "LPUSH queue %r; LTRIM queue 0 19999",
              "XADD events MAXLEN ~ 20000 * reading %r",
              "MULTI; INCR count:%k; PEXPIRE count:%K 1500; EXEC",
              "EVAL return%_redis.call('SET',KEYS[1],cjson.encode(ARGV)) 1 json:%k %m %r",
              "PUBLISH news %v")
          .members(100)
          .connections(8);

  private record Spell(LoadResult result, double primaryMegabytes, double replicaMegabytes) {}

  @Override
  public String title() {
    return "Soak: mixed traffic at maxmemory, with snapshots and a replica";
  }

  @Override
  public boolean isInFullRun() {
    return false;
  }

  @Override
  public void run(Bench bench) {
    long limit = Math.max(LEAST_LIMIT_MEGABYTES, bench.effort().scaled(LIMIT_MEGABYTES));
    var settings =
        Map.of(
            "maxmemory", limit + "mb",
            "maxmemory-policy", "allkeys-adaptive",
            "enable-debug-command", "local");
    Duration time = bench.effort().soak();
    try (Server primary = bench.startCold(bench.larder(), settings);
        Server replica = bench.startBesideLoad(bench.larder(), settings)) {
      replica.call("REPLICAOF", "127.0.0.1", Integer.toString(primary.port()));
      List<Spell> spells;
      try (var _ = new Visitors(primary.port())) {
        while (primary.info("evicted_keys") == 0) {
          primary.run(MIX.valueBytes(VALUE_BYTES.getLast()), SPELL);
        }
        play(primary, replica, time.compareTo(LONGEST_WARM_UP) < 0 ? time : LONGEST_WARM_UP);
        spells = play(primary, replica, time);
      }
      report(bench.report(), spells, limit);
      primary.require(primary.info("expired_keys") > 0, "expired nothing");
      primary.require(primary.info("rdb_saves") > 0, "saved no snapshot");
      compare(bench.report(), primary, replica);
    }
  }

  /// Plays whole cycles, until the time has passed.
  private static List<Spell> play(Server primary, Server replica, Duration time) {
    var spells = new ArrayList<Spell>();
    while (SPELL.multipliedBy(spells.size()).compareTo(time) < 0) {
      if (primary.info("rdb_bgsave_in_progress") == 0) {
        primary.call("BGSAVE", "SCHEDULE");
      }
      for (int bytes : VALUE_BYTES) {
        spells.add(
            new Spell(
                primary.run(MIX.valueBytes(bytes), SPELL),
                primary.residentBytes() / Standard.MEGABYTE,
                replica.residentBytes() / Standard.MEGABYTE));
      }
    }
    return spells;
  }

  private static void report(Report report, List<Spell> spells, long limit) {
    report.add(
        shown(
            "Requests, for " + SPELL.multipliedBy(spells.size()).toSeconds() + " s",
            Unit.REQUESTS_PER_SECOND,
            mean(spells, spell -> spell.result().requestsPerSecond())));
    report.add(
        shown(
            "Resident memory at maxmemory " + limit + " MB",
            Unit.MEGABYTES,
            mean(spells, Spell::primaryMegabytes)));
    report.add(
        growth("Its growth, from the first quarter to the last", spells, Spell::primaryMegabytes));
    report.add(growth("The same on the replica", spells, Spell::replicaMegabytes));
    double[] waits =
        spells.stream().mapToDouble(spell -> spell.result().longestMillis()).sorted().toArray();
    report.add(
        Figure.alone(
                "Longest wait for a reply",
                Unit.MILLISECONDS,
                LONGEST_STALL_MILLIS,
                waits[waits.length - 1])
            .withRemark(
                DoubleStream.of(waits).filter(wait -> wait > LONGEST_STALL_MILLIS).count()
                    + " of "
                    + waits.length
                    + " spells were over"));
    report.add(
        shown(
            "The same in the median spell of " + SPELL.toSeconds() + " s",
            Unit.MILLISECONDS,
            waits[waits.length / 2]));
  }

  private static Figure growth(String name, List<Spell> spells, ToDoubleFunction<Spell> megabytes) {
    // Whole cycles, so that both ends have the same sizes of values.
    int quarter = Math.ceilDiv(spells.size() / VALUE_BYTES.size(), 4) * VALUE_BYTES.size();
    double first = mean(spells.subList(0, quarter), megabytes);
    double last = mean(spells.reversed().subList(0, quarter), megabytes);
    return Figure.alone(name, Unit.PERCENT, FLAT_PERCENT, 100 * (last / first - 1));
  }

  private static void compare(Report report, Server primary, Server replica) {
    // A deadline that fell between the two digests would make them differ.
    Machine.sleep(LONGEST_BRIEF_LIFE.multipliedBy(2));
    long offset = primary.info("master_repl_offset");
    long giveUpAt = System.nanoTime() + CATCH_UP_LIMIT.toNanos();
    while (replica.info("slave_repl_offset") < offset) {
      replica.require(System.nanoTime() - giveUpAt < 0, "does not catch up as a replica");
      Machine.sleep(Duration.ofMillis(100));
    }
    // A second full sync would hide what had gone wrong before it.
    primary.require(primary.info("sync_full") == 1, "synced its replica more than once");
    replica.require(
        replica.call("DEBUG", "DIGEST").equals(primary.call("DEBUG", "DIGEST")),
        "has other data as a replica than its primary");
    report.add(
        shown("Keys at the end", Unit.KEYS, (double) primary.keyCount())
            .withRemark("the replica's digest is equal"));
  }

  private static double mean(List<Spell> spells, ToDoubleFunction<Spell> aspect) {
    return spells.stream().mapToDouble(aspect).average().orElseThrow();
  }

  private static Figure shown(String name, Unit unit, double value) {
    return new Figure(name, unit, new Target.None(), value, Map.of(), "");
  }
}
