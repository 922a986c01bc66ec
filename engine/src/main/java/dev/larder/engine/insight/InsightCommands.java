package dev.larder.engine.insight;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.acl.ReadableKeys;
import dev.larder.engine.collection.Scans;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.info.Versions;
import dev.larder.engine.insight.KeySample.Member;
import dev.larder.engine.insight.RecentUses.Sample;
import dev.larder.engine.keyspace.Entry;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// `INSIGHT` and its subcommands. Each copies what its report needs, and leaves the rest to the
/// [Reporter].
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
  private final Reporter reporter;

  InsightCommands(
      AccessControl access,
      RecentUses recent,
      Estimates estimates,
      LargestKeys largest,
      Reporter reporter) {
    this.access = access;
    this.recent = recent;
    this.estimates = estimates;
    this.largest = largest;
    this.reporter = reporter;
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
                    .handler(this::curves),
                subcommand("EXPIRY").summary("Forecasts expiry, by prefix.").handler(this::expiry),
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
                    .handler(this::traffic))
            .container());
  }

  private static CommandBuilder subcommand(String word) {
    return Command.named("INSIGHT " + word)
        .flags(CommandFlag.ADMIN, CommandFlag.NO_SCRIPT, CommandFlag.STALE)
        .since(Versions.REDIS)
        .complexity("O(size of the sample)");
  }

  private void curves(Call call) {
    Estimates.Latest latest = estimates.latest();
    reporter.answer(call, () -> latest);
  }

  private void expiry(Call call) {
    List<Sample> uses = recent.inWindow(call.now());
    List<Member> due = KeySample.timesLeft(call.keyspace());
    answer(call, isVisible -> Forecast.of(due, uses, isVisible));
  }

  private void findings(Call call) {
    List<Sample> uses = recent.inWindow(call.now());
    List<Member> due = KeySample.timesLeft(call.keyspace());
    var memory = new MemoryFindings(call.keyspace(), call.settings(), estimates);
    answer(
        call,
        isVisible ->
            new Findings(
                memory.isPending(),
                Stream.concat(KeyFindings.of(uses, due, isVisible), memory.list().stream())
                    .sorted(Comparator.comparing(Finding::severity))
                    .toList()));
  }

  private void memory(Call call) {
    List<KeyFacts> found = largest.list();
    boolean pending = largest.isWalking();
    List<Member> sample = KeySample.sizes(call.keyspace());
    answer(call, isVisible -> MemoryUse.of(pending, found, sample, isVisible));
  }

  private void traffic(Call call) {
    List<Sample> uses = recent.inWindow(call.now());
    answer(call, isVisible -> Traffic.of(uses, isVisible));
  }

  private void keys(Call call) {
    long cursor = Scans.cursor(call);
    Glob pattern = call.has(Scans.PATTERN) ? new Glob(call.get(Scans.PATTERN).toArray()) : null;
    Predicate<String> isVisible = Names.visibleTo(access.readableBy(call.session()));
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
            && !call.keyspace().foreignKeys().includes(entry)
            && isVisible.test(Names.of(entry))) {
          keys.add(KeyFacts.of(call.keyspace(), call.database().number(), entry));
        }
      }
    } while (cursor != IndexWalker.START && keys.size() < MOST_KEYS / 2 && scanned < MOST_SCANNED);
    var page = new Page(Long.toString(cursor), keys);
    reporter.answer(call, () -> page);
  }

  /// @param report takes the test of which names the user may see
  private void answer(Call call, Function<Predicate<String>, Record> report) {
    ReadableKeys readable = access.readableBy(call.session());
    reporter.answer(call, () -> report.apply(Names.visibleTo(readable)));
  }
}
