package dev.larder.engine.acl;

import java.util.List;

/// The keys that a user may `GET`, for reports that show keys which no request named. Rules change
/// only copies of a user, so this needs no lock.
public final class ReadableKeys {
  private final List<KeyPatterns> patterns;

  ReadableKeys(User user) {
    patterns =
        user.selectors().stream()
            .filter(selector -> selector.commands().allowsAlways("get"))
            .map(Selector::keys)
            .toList();
  }

  public boolean isEveryKey() {
    return patterns.stream().anyMatch(KeyPatterns::allowsReadingEverything);
  }

  public boolean includes(String key) {
    return patterns.stream().anyMatch(each -> each.allowsReading(key));
  }
}
