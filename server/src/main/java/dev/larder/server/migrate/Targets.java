package dev.larder.server.migrate;

import dev.larder.server.security.Tls;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/// Keeps connections open for a while, since keys are moved by many requests in a row.
final class Targets implements AutoCloseable {
  private static final int MOST_KEPT = 64;
  private static final long KEPT_MILLIS = 10_000;

  /// With the credentials and the certificate, so that no request borrows the rights that another
  /// has logged in to.
  record Address(String host, int port, List<String> credentials, Optional<Tls.Outgoing> tls) {}

  private record Idle(Target target, long sinceMillis) {}

  /// The longest idle is first.
  private final SequencedMap<Address, Idle> idle = new LinkedHashMap<>();

  /// Its thread starts with the first alarm.
  private final ScheduledThreadPoolExecutor alarms =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("larder-migrate").factory());

  Targets() {
    alarms.setRemoveOnCancelPolicy(true);
  }

  int size() {
    return idle.size();
  }

  /// A connection that the caller must [#keep] or close.
  Target take(Address address, long timeoutMillis) throws IOException {
    Idle kept = idle.remove(address);
    if (kept != null) {
      if (kept.target.isQuiet()) {
        return kept.target;
      }
      kept.target.close();
    }
    var target = new Target(alarms);
    try {
      target.connect(address.host, address.port, address.tls, timeoutMillis);
      return target;
    } catch (IOException | RuntimeException e) {
      target.close();
      throw e;
    }
  }

  void keep(Address address, Target target, long nowMillis) {
    if (idle.size() == MOST_KEPT) {
      closeOldest();
    }
    idle.put(address, new Idle(target, nowMillis));
  }

  void closeStale(long nowMillis) {
    while (!idle.isEmpty()
        && Math.abs(nowMillis - idle.firstEntry().getValue().sinceMillis) > KEPT_MILLIS) {
      closeOldest();
    }
  }

  @Override
  public void close() {
    while (!idle.isEmpty()) {
      closeOldest();
    }
    alarms.close();
  }

  private void closeOldest() {
    idle.pollFirstEntry().getValue().target.close();
  }
}
