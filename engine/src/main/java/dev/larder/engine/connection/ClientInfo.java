package dev.larder.engine.connection;

import dev.larder.engine.blocking.Waiters;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.transaction.Watches;

/// The fields of `INFO` that count clients.
public final class ClientInfo {
  private ClientInfo() {}

  public static void addTo(Info info, Sessions sessions, Watches watches, Waiters waiters) {
    info.add(
        InfoSection.CLIENTS,
        fields -> {
          fields.put("connected_clients", sessions.all().size());
          fields.put("blocked_clients", sessions.suspensions().size());
          fields.put("watching_clients", watches.watcherCount());
          fields.put("clients_in_timeout_table", sessions.suspensions().timed());
          fields.put("total_watched_keys", watches.keyCount());
          fields.put("total_blocking_keys", waiters.keyCount());
        });
  }
}
