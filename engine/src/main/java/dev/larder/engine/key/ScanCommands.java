package dev.larder.engine.key;

import static dev.larder.engine.collection.Scans.PATTERN;
import static dev.larder.engine.command.AclCategory.DANGEROUS;
import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.collection.Scans;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Entry;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.util.List;
import java.util.function.LongPredicate;

/// Commands that find keys without being given their names.
public final class ScanCommands {
  private static final BytesArg TYPE = Arg.string("type");
  private static final int MOST_DRAWS_AMONG_HIDDEN = 1000;
  private static final Command SCAN =
      Command.named("SCAN")
          .args(Scans.CURSOR, Scans.MATCH, Scans.COUNT, optional(after("TYPE", TYPE)))
          .onMismatch(Scans::mismatch)
          .acl(KEYSPACE)
          .flags(READ_ONLY)
          .since("2.8.0")
          .complexity("O(count)")
          .summary(
              "Gives the next few keys, and a cursor to go on from. Start at 0, and stop when 0"
                  + " comes back.")
          .handler(ScanCommands::scan);

  private static void scan(Call call) {
    long cursor = Scans.cursor(call);
    LongList entries = call.scratchList();
    long next = call.database().walker().scan(cursor, Scans.wanted(call), entries);
    if (call.has(PATTERN)) {
      entries.retain(matching(call.get(PATTERN)));
    }
    // Unlike KEYS, a scan removes what has expired: users run one to reclaim memory.
    entries.retain(entry -> !call.database().dropIfExpired(entry) && isOwn(call, entry));
    if (call.has(TYPE)) {
      entries.retain(entry -> call.get(TYPE).is(Entry.type(entry).label()));
    }
    Scans.start(call, next, entries.size());
    writeKeys(call, entries);
  }

  private static final Command KEYS =
      Command.named("KEYS")
          .args(PATTERN)
          .acl(KEYSPACE, DANGEROUS)
          .flags(READ_ONLY)
          .since("1.0.0")
          .complexity("O(keys in the database)")
          .summary("Gives every key that matches a pattern.")
          .handler(ScanCommands::keys);

  private static void keys(Call call) {
    LongPredicate pattern = matching(call.get(PATTERN));
    LongList entries = call.scratchList();
    long cursor = IndexWalker.START;
    do {
      int kept = entries.size();
      cursor = call.database().walker().collect(cursor, entries);
      keepLive(call, entries, kept, pattern);
    } while (cursor != IndexWalker.START);
    call.reply().array(entries.size());
    writeKeys(call, entries);
  }

  private static final Command RANDOMKEY =
      Command.named("RANDOMKEY")
          .acl(KEYSPACE)
          .flags(READ_ONLY)
          .since("1.0.0")
          .complexity("O(1) on average")
          .summary("Gives a key chosen at random, or nil if there is none.")
          .handler(ScanCommands::randomKey);

  private static void randomKey(Call call) {
    Database database = call.database();
    // While expired or foreign keys stay, it might draw for ever.
    long draws =
        call.keyspace().keepsExpired() || call.settings().clustered
            ? MOST_DRAWS_AMONG_HIDDEN
            : Long.MAX_VALUE;
    for (; draws > 0 && database.size() > 0; draws--) {
      long entry = database.walker().randomMember(call.random());
      if (!database.dropIfExpired(entry) && isOwn(call, entry)) {
        call.reply().bulk(Entry.key(entry, new Bytes()));
        return;
      }
    }
    call.reply().nil();
  }

  public static final List<Command> ALL = List.of(SCAN, KEYS, RANDOMKEY);

  private ScanCommands() {}

  private static boolean isOwn(Call call, long entry) {
    return !call.keyspace().foreignKeys().includes(entry);
  }

  private static LongPredicate matching(Bytes pattern) {
    var glob = new Glob(pattern.toArray());
    var key = new Bytes();
    return entry -> glob.matches(Entry.key(entry, key));
  }

  /// Drops from the list, after its first `kept` entries, those that have expired or do not match.
  private static void keepLive(Call call, LongList entries, int kept, LongPredicate wanted) {
    int size = kept;
    for (int i = kept; i < entries.size(); i++) {
      long entry = entries.get(i);
      if (wanted.test(entry)
          && !call.keyspace().hasPassed(Entry.deadline(entry))
          && isOwn(call, entry)) {
        entries.set(size++, entry);
      }
    }
    entries.truncate(size);
  }

  private static void writeKeys(Call call, LongList entries) {
    var key = new Bytes();

    for (int i = 0; i < entries.size(); i++) {
      call.reply().bulk(Entry.key(entries.get(i), key));
    }
    entries.clear();
  }
}
