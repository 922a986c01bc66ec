package dev.larder.engine.connection;

import dev.larder.engine.blocking.Waiters;
import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.transaction.Transactions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// What `CLIENT LIST` and `INFO` say of clients.
public final class ClientReports {
  private final List<BiConsumer<Session, Map<String, Object>>> describers = new ArrayList<>();
  private final Sessions sessions;
  private final Transactions transactions;
  private final Pause pause;

  public ClientReports(Sessions sessions, Transactions transactions, Pause pause) {
    this.sessions = sessions;
    this.transactions = transactions;
    this.pause = pause;
  }

  /// Lets a feature replace fields of a session's line, such as `sub` or `flags`.
  public void describeWith(BiConsumer<Session, Map<String, Object>> describer) {
    describers.add(describer);
  }

  public void addTo(Info info, Waiters waiters) {
    info.add(
        InfoSection.CLIENTS,
        fields -> {
          fields.put(
              "connected_clients",
              open().filter(session -> session.type != ClientType.REPLICA).count());
          fields.put("blocked_clients", sessions.suspensions().size() + pause.held().size());
          fields.put("watching_clients", transactions.watches().watcherCount());
          fields.put("clients_in_timeout_table", sessions.suspensions().timed());
          fields.put("total_watched_keys", transactions.watches().keyCount());
          fields.put("total_blocking_keys", waiters.keyCount());
          fields.put("total_blocking_keys_on_nokey", waiters.keyCountEndingWaits());
        });
  }

  /// A session that was killed is gone, though its socket may not have closed yet.
  Stream<Session> open() {
    return sessions.all().stream().filter(session -> !session.isClosing());
  }

  /// A session's line in `CLIENT LIST`.
  public String line(Session session, long nowMillis) {
    var fields = new LinkedHashMap<String, Object>();
    fields.put("id", session.id);
    fields.put("addr", session.link.remoteAddress());
    fields.put("laddr", session.link.localAddress());
    fields.put("name", session.name);
    fields.put("age", secondsSince(session.createdAtMillis, nowMillis));
    fields.put("idle", secondsSince(session.lastCommandAtMillis, nowMillis));
    fields.put("flags", flags(session));
    fields.put("db", session.database);
    Stream.of("sub", "psub", "ssub").forEach(name -> fields.put(name, 0));
    fields.put("multi", transactions.queued(session));
    fields.put("watch", transactions.watches().keyCount(session));
    putBuffers(session, fields);
    fields.put("cmd", session.lastCommand);
    fields.put("user", session.user);
    fields.put("redir", -1);
    fields.put("resp", session.replies.protocol());
    fields.put("lib-name", session.libraryName);
    fields.put("lib-ver", session.libraryVersion);
    describers.forEach(describer -> describer.accept(session, fields));
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + field.getValue())
        .collect(Collectors.joining(" ", "", "\n"));
  }

  static long secondsSince(long thenMillis, long nowMillis) {
    return Math.max(0, nowMillis - thenMillis) / 1000;
  }

  /// The zeros stand for buffers that Redis has and Larder lacks. Clients' parsers require them.
  private static void putBuffers(Session session, Map<String, Object> fields) {
    long unparsed =
        Math.max(0, session.link.inputBytes() - session.queuedBytes - session.keptBytes());
    fields.put("qbuf", unparsed);
    fields.put("qbuf-free", 0);
    fields.put("argv-mem", 0);
    fields.put("multi-mem", session.queuedBytes);
    fields.put("obl", 0);
    fields.put("oll", 0);
    fields.put("omem", session.link.outputBytes());
    fields.put(
        "tot-mem",
        unparsed + session.queuedBytes + session.keptBytes() + session.link.outputBytes());
  }

  private String flags(Session session) {
    String flags =
        (session.monitoring ? "O" : "")
            + (session.type == ClientType.NORMAL ? "" : session.type.flag())
            + (session.queueing ? "x" : "")
            + (session.isSuspended() || pause.held().contains(session) ? "b" : "")
            + (session.link.isUnixSocket() ? "U" : "")
            + (session.noEvict ? "e" : "")
            + (session.noTouch ? "T" : "");
    return flags.isEmpty() ? ClientType.NORMAL.flag() : flags;
  }
}
