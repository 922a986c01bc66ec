package dev.larder.engine.tracking;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.keyspace.Key;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.MemoryRefusedException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The prefixes that clients follow. Changes are gathered, so that one message tells of all that a
/// batch made under a prefix.
final class Broadcasts implements AutoCloseable {
  private record Prefix(String text, Set<Tracker> followers) {
    boolean starts(Bytes key) {
      if (key.length() < text.length()) {
        return false;
      }
      for (int i = 0; i < text.length(); i++) {
        if (key.at(i) != text.charAt(i)) {
          return false;
        }
      }
      return true;
    }
  }

  private final Map<String, Prefix> prefixes = new LinkedHashMap<>();

  /// The keys that have changed, each with those who changed it.
  private final KeyTable changes;

  private final LongList rows = new LongList();
  private final RespBuffer encoded = new RespBuffer();
  private final Bytes view = new Bytes();

  Broadcasts(Allocator allocator, Hasher hasher) {
    changes = new KeyTable(allocator, hasher);
  }

  int prefixCount() {
    return prefixes.size();
  }

  void follow(Tracker tracker, String prefix) {
    tracker.prefixes.add(prefix);
    prefixes
        .computeIfAbsent(prefix, _ -> new Prefix(prefix, new LinkedHashSet<>()))
        .followers
        .add(tracker);
  }

  void unfollowAll(Tracker tracker) {
    for (String text : tracker.prefixes) {
      Set<Tracker> followers = requireNonNull(prefixes.get(text)).followers;
      followers.remove(tracker);
      if (followers.isEmpty()) {
        prefixes.remove(text);
      }
    }
  }

  void changed(Key key, long writerId) {
    for (Prefix prefix : prefixes.values()) {
      if (prefix.starts(key)) {
        try {
          changes.add(key, writerId);
          return;
        } catch (MemoryRefusedException e) {
          prefix.followers.forEach(follower -> follower.invalidate(key));
        }
      }
    }
  }

  void send() {
    if (changes.size() == 0) {
      return;
    }
    changes.rows(rows.clear());
    for (Prefix prefix : prefixes.values()) {
      int keys = encode(prefix, null);
      if (keys > 0) {
        prefix.followers.stream()
            .filter(follower -> !follower.noLoop)
            .forEach(follower -> send(follower, keys));
        prefix.followers.stream()
            .filter(follower -> follower.noLoop)
            .forEach(follower -> send(follower, encode(prefix, follower)));
      }
    }
    encoded.clear();
    changes.empty();
  }

  @Override
  public void close() {
    changes.close();
    encoded.close();
  }

  /// Encodes the changed keys under a prefix, but for those that `writer` alone changed, and counts
  /// them.
  private int encode(Prefix prefix, @Nullable Tracker writer) {
    encoded.clear();
    int keys = 0;
    for (int i = 0; i < rows.size(); i++) {
      long row = rows.get(i);
      boolean own =
          writer != null && KeyTable.count(row) == 1 && KeyTable.id(row, 0) == writer.session.id;
      if (!own && prefix.starts(KeyTable.key(row, view))) {
        encoded.bulk(view);
        keys++;
      }
    }
    return keys;
  }

  private void send(Tracker follower, int keys) {
    RespWriter push = keys == 0 ? null : follower.startInvalidation();
    if (push != null) {
      push.array(keys);
      push.raw(encoded.address(), encoded.written());
    }
  }
}
