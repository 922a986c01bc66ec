package dev.larder.engine.keyspace;

import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.ArrayList;
import java.util.List;

/// The effect stream: commands that repeat every change exactly, whenever they are replayed.
///
/// A command that changed something enters it as it was sent. One whose outcome depends on the
/// time, on chance or on the server is replayed as its changes instead, which the keyspace spells
/// out here.
public final class Effects {
  private static final int NO_DATABASE = -1;

  private final List<EffectSink> sinks = new ArrayList<>();
  private final RespBuffer staged = new RespBuffer();
  private long firstCommandOffset;
  private long offset;
  private int stagedCommands;
  private int selected = NO_DATABASE;
  private int depth;
  private boolean spellingOut;
  private boolean muted;

  Effects() {}

  public void subscribe(EffectSink sink) {
    sinks.add(sink);
    selected = NO_DATABASE;
  }

  public void unsubscribe(EffectSink sink) {
    sinks.remove(sink);
  }

  /// Ends the stream before the command that is running, which will never be finished.
  public void cutOff() {
    sinks.clear();
  }

  /// While it is, changes leave no effects.
  public void setMuted(boolean newMuted) {
    muted = newMuted;
  }

  public boolean isWanted() {
    return !sinks.isEmpty() && !muted;
  }

  /// How many bytes have been published, with those that a sink is just being given.
  public long offset() {
    return offset;
  }

  /// Starts a command of `words` words, all of which the caller then writes as bulk strings.
  public RespWriter add(int database, int words) {
    if (stagedCommands++ == 0) {
      staged.array(1);
      staged.bulk("MULTI");
      firstCommandOffset = staged.written();
    }
    if (database != selected) {
      selected = database;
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
      add(database, 2, "DEL", key);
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
  }

  RespWriter add(int database, int words, String name, Bytes key) {
    add(database, words).bulk(name);
    staged.bulk(key);
    return staged;
  }

  private void publish() {
    if (stagedCommands == 0) {
      return;
    }
    long start = firstCommandOffset;
    if (stagedCommands > 1) {
      start = 0;
      staged.array(1);
      staged.bulk("EXEC");
    }
    offset += staged.written() - start;
    for (int i = 0; i < sinks.size(); i++) {
      sinks.get(i).accept(staged.address() + start, staged.written() - start);
    }
    staged.clear();
    stagedCommands = 0;
  }
}
