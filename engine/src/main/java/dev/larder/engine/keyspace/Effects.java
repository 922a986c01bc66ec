package dev.larder.engine.keyspace;

import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The effect stream: commands that repeat every change exactly, whenever they are replayed.
///
/// A command that changed something enters it as it was sent. One whose outcome depends on the
/// time, on chance or on the server is replayed as its changes instead, which the keyspace spells
/// out here.
public final class Effects {
  private static final int NO_DATABASE = -1;

  /// A staged command, from the first on that is not for everyone.
  private record Addressed(long start, Audience audience) {}

  private final List<EffectSink> logs = new ArrayList<>();
  private final List<EffectSink> replicas = new ArrayList<>();
  private final List<Addressed> addressed = new ArrayList<>();
  private final RespBuffer excerpt = new RespBuffer();
  private final RespBuffer staged = new RespBuffer();
  private long firstCommandOffset;
  private long offset;
  private int stagedCommands;
  private int selectedInLog = NO_DATABASE;
  private int selectedOnReplicas = NO_DATABASE;
  private Audience audience = Audience.ALL;
  private boolean wanted;
  private int depth;
  private boolean spellingOut;
  private boolean muted;

  Effects() {}

  public void subscribe(EffectSink sink) {
    logs.add(sink);
    wanted = true;
    restateDatabase();
  }

  /// As [#subscribe], for the stream as replicas get it: see [Audience].
  public void subscribeReplicas(EffectSink sink) {
    replicas.add(sink);
    wanted = true;
    restateDatabase();
  }

  /// Has the next effect name its database, so that a reader can start there.
  public void restateDatabase() {
    selectedInLog = NO_DATABASE;
    selectedOnReplicas = NO_DATABASE;
  }

  public void unsubscribe(EffectSink sink) {
    logs.remove(sink);
    replicas.remove(sink);
    wanted = !logs.isEmpty() || !replicas.isEmpty();
  }

  /// Ends the stream before the command that is running, which will never be finished.
  public void cutOff() {
    logs.clear();
    replicas.clear();
    wanted = false;
  }

  /// While it is, changes leave no effects.
  public void setMuted(boolean newMuted) {
    muted = newMuted;
  }

  public boolean isWanted() {
    return wanted && !muted;
  }

  /// Whether the running transaction or script has effects that are yet to be published.
  public boolean isHalfWay() {
    return stagedCommands > 0;
  }

  /// Says who gets the effects of the commands that follow. Expiry and eviction reach everyone.
  public void setAudience(Audience newAudience) {
    audience = newAudience;
  }

  /// How many bytes have been published for the log, with those that a sink is just being given.
  public long offset() {
    return offset;
  }

  /// Starts a command of `words` words, all of which the caller then writes as bulk strings.
  public RespWriter add(int database, int words) {
    return add(audience, database, words);
  }

  /// As [#add], for a message, which changes no data. Null if no replica would get it.
  public @Nullable RespWriter addForReplicas(int database, int words) {
    return replicas.isEmpty() || muted || !audience.replicas
        ? null
        : add(Audience.REPLICAS, database, words);
  }

  private RespWriter add(Audience to, int database, int words) {
    if (stagedCommands++ == 0) {
      staged.array(1);
      staged.bulk("MULTI");
      firstCommandOffset = staged.written();
    }
    if (to != Audience.ALL || !addressed.isEmpty()) {
      addressed.add(new Addressed(staged.written(), to));
    }
    if ((database != selectedInLog && to.log) || (database != selectedOnReplicas && to.replicas)) {
      selectedInLog = to.log ? database : selectedInLog;
      selectedOnReplicas = to.replicas ? database : selectedOnReplicas;
      staged.array(2);
      staged.bulk("SELECT");
      staged.bulkDecimal(database);
    }
    staged.array(words);
    return staged;
  }

  void beginCommand(boolean replayedAsChanges) {
    depth++;
    spellingOut = replayedAsChanges && isWanted();
  }

  void endCommand() {
    spellingOut = false;
    if (--depth == 0) {
      publish();
    }
  }

  boolean isInCommand() {
    return depth > 0;
  }

  void stringPut(int database, Bytes key, Bytes value, long deadline) {
    if (spellingOut) {
      add(database, deadline == Deadline.NONE ? 3 : 5, "SET", key).bulk(value);
      if (deadline != Deadline.NONE) {
        staged.bulk("PXAT");
        staged.bulkDecimal(deadline);
      }
    }
  }

  void deadlineSet(int database, Bytes key, long deadline) {
    if (spellingOut && deadline == Deadline.NONE) {
      add(database, 2, "PERSIST", key);
    } else if (spellingOut) {
      add(database, 3, "PEXPIREAT", key).bulkDecimal(deadline);
    }
  }

  void removed(int database, Bytes key) {
    if (spellingOut) {
      add(database, 2, "DEL", key);
    }
  }

  void swapped(int first, int second) {
    if (spellingOut) {
      add(first, 3).bulk("SWAPDB");
      staged.bulkDecimal(first);
      staged.bulkDecimal(second);
    }
  }

  /// A key expired or was evicted, which no replay would find out for itself.
  void dropped(int database, Bytes key) {
    if (isWanted()) {
      add(Audience.ALL, database, 2, "DEL", key);
      publishUnlessInCommand();
    }
  }

  void publishUnlessInCommand() {
    if (depth == 0) {
      publish();
    }
  }

  void close() {
    staged.close();
    excerpt.close();
  }

  RespWriter add(int database, int words, String name, Bytes key) {
    return add(audience, database, words, name, key);
  }

  RespWriter add(Audience to, int database, int words, String name, Bytes key) {
    add(to, database, words).bulk(name);
    staged.bulk(key);
    return staged;
  }

  private void publish() {
    if (stagedCommands == 0) {
      return;
    }
    if (addressed.isEmpty()) {
      long start = seal(staged, stagedCommands);
      offset += staged.written() - start;
      hand(logs, staged, start);
      hand(replicas, staged, start);
    } else {
      long start = seal(excerpt, select(to -> to.log));
      offset += excerpt.written() - start;
      hand(logs, excerpt, start);
      hand(replicas, excerpt, seal(excerpt, select(to -> to.replicas)));
      addressed.clear();
      excerpt.clear();
    }
    staged.clear();
    stagedCommands = 0;
  }

  /// Copies the staged commands of some audiences to the excerpt, and returns their number.
  private int select(Predicate<Audience> included) {
    excerpt.clear();
    excerpt.raw(staged.address(), addressed.getFirst().start);
    int commands = stagedCommands - addressed.size();
    for (int i = 0; i < addressed.size(); i++) {
      Addressed command = addressed.get(i);
      long end = i + 1 < addressed.size() ? addressed.get(i + 1).start : staged.written();
      if (included.test(command.audience)) {
        excerpt.raw(staged.address() + command.start, end - command.start);
        commands++;
      }
    }
    return commands;
  }

  /// Closes the transaction if there are several commands, and returns where they start.
  private long seal(RespBuffer effects, int commands) {
    if (commands <= 1) {
      return firstCommandOffset;
    }
    effects.array(1);
    effects.bulk("EXEC");
    return 0;
  }

  private static void hand(List<EffectSink> sinks, RespBuffer effects, long start) {
    for (int i = 0; i < sinks.size() && start < effects.written(); i++) {
      sinks.get(i).accept(effects.address() + start, effects.written() - start);
    }
  }
}
