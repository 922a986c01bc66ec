package dev.larder.engine.insight;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.collection.Scans;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.info.Versions;
import dev.larder.engine.keyspace.Entry;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// `INSIGHT` and its subcommands.
final class InsightCommands {
  private static final int MOST_KEYS = 100;
  private static final int MOST_SCANNED = 10_000;

  /// @param pending whether estimates are on their way that may add some
  record Findings(boolean pending, List<Finding> findings) {}

  record Page(String cursor, List<KeyFacts> keys) {}

  private final AccessControl access;
  private final RecentUses recent;
  private final Estimates estimates;
  private final LargestKeys largest;

  InsightCommands(
      AccessControl access, RecentUses recent, Estimates estimates, LargestKeys largest) {
    this.access = access;
    this.recent = recent;
    this.estimates = estimates;
    this.largest = largest;
  }

  List<Command> all() {
    return List.of(
        Command.named("INSIGHT")
            .since(Versions.REDIS)
            .complexity("Depends on the subcommand")
            .summary("Reports on the use of keys, from samples. Only Larder has it.")
            .subcommands(
                subcommand("CURVES")
                    .summary("Estimates the hit ratio at other sizes, under each policy.")
                    .handler(call -> Reports.write(estimates.latest(), call.reply())),
                subcommand("EXPIRY")
                    .summary("Forecasts expiry, by prefix.")
                    .handler(call -> Reports.write(forecast(call), call.reply())),
                subcommand("FINDINGS")
                    .summary("Says what is wrong and what to do, worst first.")
                    .handler(this::findings),
                subcommand("KEYS")
                    .args(Scans.CURSOR, Scans.MATCH)
                    .summary("Scans as SCAN does, and gives each key's type, size and lifetime.")
                    .handler(this::keys),
                subcommand("MEMORY")
                    .summary("Gives the largest keys, and memory by prefix.")
                    .handler(this::memory),
                subcommand("TRAFFIC")
                    .summary(
                        "Gives the hottest keys, and the most-missed prefixes with their clients.")
                    .handler(call -> Reports.write(traffic(call), call.reply())))
            .container());
  }

  private static CommandBuilder subcommand(String word) {
    return Command.named("INSIGHT " + word)
        .flags(CommandFlag.ADMIN, CommandFlag.NO_SCRIPT, CommandFlag.STALE)
        .since(Versions.REDIS)
        .complexity("O(size of the sample)");
  }

  private void findings(Call call) {
    MemoryFindings memory = MemoryFindings.of(call.keyspace(), call.settings(), estimates);
    List<Finding> findings =
        Stream.concat(KeyFindings.of(traffic(call), forecast(call)), memory.list().stream())
            .sorted(Comparator.comparing(Finding::severity))
            .toList();
    Reports.write(new Findings(memory.isPending(), findings), call.reply());
  }

  private void memory(Call call) {
    Reports.write(MemoryUse.of(call.keyspace(), largest, visibleTo(call)), call.reply());
  }

  private void keys(Call call) {
    long cursor = Scans.cursor(call);
    Glob pattern = call.has(Scans.PATTERN) ? new Glob(call.get(Scans.PATTERN).toArray()) : null;
    Predicate<String> isVisible = visibleTo(call);
    var keys = new ArrayList<KeyFacts>();
    var name = new Bytes();
    int scanned = 0;
    do {
      LongList entries = call.scratchList();
      cursor = call.database().walker().scan(cursor, MOST_KEYS / 2, entries);
      scanned += entries.size();
      for (int i = 0; i < entries.size(); i++) {
        long entry = entries.get(i);
        if ((pattern == null || pattern.matches(Entry.key(entry, name)))
            && !call.keyspace().hasPassed(Entry.deadline(entry))
            && isVisible.test(Names.of(entry))) {
          keys.add(KeyFacts.of(call.keyspace(), call.database().number(), entry));
        }
      }
    } while (cursor != IndexWalker.START && keys.size() < MOST_KEYS / 2 && scanned < MOST_SCANNED);
    Reports.write(new Page(Long.toString(cursor), keys), call.reply());
  }

  private Traffic traffic(Call call) {
    return Traffic.of(recent, call.keyspace(), visibleTo(call));
  }

  private Forecast forecast(Call call) {
    return Forecast.of(call.keyspace(), visibleTo(call));
  }

  private Predicate<String> visibleTo(Call call) {
    return Names.visibleTo(access.readableBy(call.session()));
  }
}
