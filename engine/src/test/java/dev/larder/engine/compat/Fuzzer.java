package dev.larder.engine.compat;

import dev.larder.engine.command.Command;
import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/// The program behind `scripts/fuzz`. A round is a run of requests, most of one group, on empty
/// servers. Its number alone decides them.
final class Fuzzer {
  private static final int MOVES = 100;

  private static final Set<String> WITHOUT_DATA =
      Set.of("cluster", "connection", "pubsub", "scripting", "server", "transactions");

  /// Of those groups, the commands that join the generic ones.
  private static final Set<String> ALSO_GENERIC = Set.of("echo", "flushdb", "ping", "swapdb");

  private final Map<String, List<Command>> commands = new TreeMap<>();
  private final Set<String> reported = new HashSet<>();
  private final RealRedis redis;

  private final boolean withEvents;

  private Fuzzer(RealRedis redis, boolean withEvents) {
    this.withEvents = withEvents;
    this.redis = redis;
    try (Subject subject = redis.open(2)) {
      Declared.GROUPS.forEach(
          (command, group) -> {
            Reply info = subject.call(1, List.of("COMMAND", "INFO", command.name()));
            if (!info.asList().getFirst().isNull() && Comparability.includes(command)) {
              commands
                  .computeIfAbsent(
                      ALSO_GENERIC.contains(command.name()) ? "generic" : group,
                      _ -> new ArrayList<>())
                  .addAll(
                      command.subcommands().isEmpty() ? List.of(command) : command.subcommands());
            }
          });
    }
    commands.keySet().removeAll(WITHOUT_DATA);
    commands.values().forEach(all -> all.removeIf(command -> command.name().endsWith("|help")));
  }

  static void main(String[] arguments) {
    var groups = new ArrayList<>(List.of(arguments));
    long seed = takeOption(groups, "--seed", new SplittableRandom().nextLong(1_000_000_000));
    long rounds = takeOption(groups, "--rounds", 1000);
    boolean withEvents = groups.remove("--events");
    int status;
    try (var redis = new RealRedis()) {
      status = new Fuzzer(redis, withEvents).run(seed, rounds, groups);
    }
    System.exit(status);
  }

  private int run(long seed, long rounds, List<String> chosen) {
    if (!commands.keySet().containsAll(chosen)) {
      System.err.println(
          "usage: scripts/fuzz [--seed N] [--rounds N] [--events] " + commands.keySet());
      return 2;
    }
    List<String> groups = List.copyOf(chosen.isEmpty() ? commands.keySet() : chosen);
    int failed = 0;
    for (long round = seed; round < seed + rounds; round++) {
      var random = new SplittableRandom(round);
      var trial = new Trial(redis, random.nextInt(2, 4));
      var difference = trial.run(moves(random, groups));
      if (difference.isPresent()) {
        failed++;
        report(round, trial, difference.get());
      }
    }
    System.out.printf("%s: %d of %d rounds differed, from seed %d%n", groups, failed, rounds, seed);
    return failed == 0 ? 0 : 1;
  }

  private List<String> moves(RandomGenerator random, List<String> groups) {
    var requests = new RandomRequests(random);
    String main = groups.get(random.nextInt(groups.size()));
    var moves = new ArrayList<String>();
    if (withEvents) {
      // Not misses, of which Redis reports as many as its code happens to look a key up.
      moves.add("@notify EAn; @2 PSUBSCRIBE *");
    }
    while (moves.size() < MOVES) {
      int roll = random.nextInt(100);
      if (roll < 3) {
        moves.add(Trial.LOOK);
      } else if (roll < 7) {
        moves.add("@advance " + List.of(1, 2, 10, 999, 1000, 5000).get(random.nextInt(6)));
      } else {
        String group =
            roll < 15 ? "generic" : roll < 25 ? groups.get(random.nextInt(groups.size())) : main;
        Command command = commands.get(group).get(random.nextInt(commands.get(group).size()));
        Comparability.steps(command, requests.next(command))
            .filter(steps -> !withEvents || Comparability.hasSameEvents(steps))
            .map(steps -> withEvents ? steps + "; @2 @all" : steps)
            .ifPresent(moves::add);
      }
    }
    moves.add(Trial.LOOK);
    return moves;
  }

  /// Shows each kind of difference once: by its last command, and how both replies start.
  private void report(long round, Trial trial, Trial.Difference found) {
    if (reported.add(kind(found))) {
      Trial.Difference least = trial.shrink(found);
      System.out.printf(
          "round %d, RESP%d | %s%n  Redis:  %.300s%n  Larder: %.300s%n",
          round, trial.protocol(), least.row(), least.redis(), least.larder());
    }
  }

  private static String kind(Trial.Difference difference) {
    String command = difference.moves().getLast().replace("MULTI; ", "").split(" ", 2)[0];
    return command + start(difference.redis()) + start(difference.larder());
  }

  private static String start(String reply) {
    return reply.substring(0, Math.min(reply.length(), reply.startsWith("-") ? 20 : 1));
  }

  private static long takeOption(List<String> arguments, String name, long otherwise) {
    int at = arguments.indexOf(name);
    if (at < 0 || at == arguments.size() - 1) {
      return otherwise;
    }
    arguments.remove(at);
    return Long.parseLong(arguments.remove(at));
  }
}
