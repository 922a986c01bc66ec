package dev.larder.engine.slowlog;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.settings.EngineSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/// The latest commands that took `slowlog-log-slower-than` or longer.
public final class SlowLog {
  private static final int MOST_WORDS = 32;
  private static final int MOST_WORD_BYTES = 128;

  /// One slow command. Its words are cut short, so that the log stays small.
  public record Item(
      long id,
      long unixSeconds,
      long micros,
      List<String> words,
      String address,
      String clientName) {}

  private final EngineSettings settings;
  private final Deque<Item> newestFirst = new ArrayDeque<>();
  private long nextId;

  public SlowLog(EngineSettings settings) {
    this.settings = settings;
  }

  public void offer(Call call, long micros) {
    if (settings.slowLogMicros < 0
        || micros < settings.slowLogMicros
        || call.command().is(CommandFlag.SKIP_SLOWLOG)) {
      return;
    }
    Session session = call.session();
    newestFirst.addFirst(
        new Item(
            nextId++,
            call.now() / 1000,
            micros,
            words(call),
            session.link.remoteAddress(),
            session.name));
    while (newestFirst.size() > settings.slowLogLength) {
      newestFirst.removeLast();
    }
  }

  public Collection<Item> newestFirst() {
    return Collections.unmodifiableCollection(newestFirst);
  }

  public void clear() {
    newestFirst.clear();
  }

  private static List<String> words(Call call) {
    int shown = call.wordCount() <= MOST_WORDS ? call.wordCount() : MOST_WORDS - 1;
    var words = new ArrayList<String>();
    for (int i = 0; i < shown; i++) {
      words.add(call.shownWord(i, MOST_WORD_BYTES));
    }
    if (shown < call.wordCount()) {
      words.add("... (" + (call.wordCount() - shown) + " more arguments)");
    }
    return words;
  }
}
