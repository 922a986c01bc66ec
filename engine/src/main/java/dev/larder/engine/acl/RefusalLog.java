package dev.larder.engine.acl;

import dev.larder.engine.info.Fields;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The latest refusals, for `ACL LOG`, and their totals.
final class RefusalLog {
  /// A stranger chooses the names in a failed login, and must not fill the heap with them.
  static final int MOST_NAME_BYTES = 1024;

  private static final long GROUPING_MILLIS = 60_000;
  private static final int GROUPING_DEPTH = 10;

  /// What repeated refusals have in common.
  record Incident(Refusal.Reason reason, String context, String object, String user) {}

  private record Logged(
      Incident incident, long id, long count, long firstMillis, long lastMillis, String client) {}

  private final EngineSettings settings;
  private final Deque<Logged> newestFirst = new ArrayDeque<>();
  private final Map<Refusal.Reason, Long> totals = new EnumMap<>(Refusal.Reason.class);
  private long nextId;

  RefusalLog(EngineSettings settings) {
    this.settings = settings;
  }

  void add(Incident incident, String client, long now) {
    totals.merge(incident.reason(), 1L, Long::sum);
    Logged like =
        newestFirst.stream()
            .limit(GROUPING_DEPTH)
            .filter(old -> old.incident().equals(incident))
            .filter(old -> Math.abs(now - old.lastMillis()) <= GROUPING_MILLIS)
            .findFirst()
            .orElse(null);
    if (like == null) {
      newestFirst.addFirst(new Logged(incident, nextId++, 1, now, now, client));
    } else {
      newestFirst.remove(like);
      newestFirst.addFirst(
          new Logged(incident, like.id(), like.count() + 1, like.firstMillis(), now, client));
    }
    while (newestFirst.size() > settings.aclLogLength) {
      newestFirst.removeLast();
    }
  }

  void clear() {
    newestFirst.clear();
  }

  void resetTotals() {
    totals.clear();
  }

  void putTotals(Fields fields) {
    Stream.of(
            Refusal.Reason.AUTH, Refusal.Reason.COMMAND, Refusal.Reason.KEY, Refusal.Reason.CHANNEL)
        .forEach(reason -> fields.put(reason.counter, totals.getOrDefault(reason, 0L)));
  }

  void write(long most, long now, RespWriter reply) {
    List<Logged> shown = newestFirst.stream().limit(Math.max(0, most)).toList();
    reply.array(shown.size());
    for (Logged logged : shown) {
      Incident incident = logged.incident();
      reply.map(10);
      writeNumber("count", logged.count(), reply);
      List.of("reason", incident.reason().label(), "context", incident.context())
          .forEach(reply::bulk);
      List.of("object", incident.object(), "username", incident.user()).forEach(reply::bulk);
      reply.bulk("age-seconds");
      reply.floating((now - logged.lastMillis()) / 1000.0);
      List.of("client-info", logged.client()).forEach(reply::bulk);
      writeNumber("entry-id", logged.id(), reply);
      writeNumber("timestamp-created", logged.firstMillis(), reply);
      writeNumber("timestamp-last-updated", logged.lastMillis(), reply);
    }
  }

  private static void writeNumber(String name, long value, RespWriter reply) {
    reply.bulk(name);
    reply.integer(value);
  }
}
