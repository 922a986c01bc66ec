package dev.larder.server.settings;

import java.util.List;
import java.util.Optional;

/// Guarded by the engine lock, but for the volatile fields. An empty text, or 0, stands for none.
public final class ReplicationSettings {
  /// The server that this one follows. `REPLICAOF` keeps it current.
  public Optional<HostAndPort> primary = Optional.empty();

  public String user = "";
  public String password = "";
  public String sourceAddress = "";
  public String announcedHost = "";
  public int announcedPort;
  public boolean announced = true;
  public int priority = 100;
  public boolean readOnly = true;
  public boolean servesStaleData = true;

  /// As `propagation-error-behavior` spells it.
  public String onError = "ignore";

  public volatile long syncBufferBytes;
  public volatile int timeoutSeconds = 60;
  public int pingSeconds = 10;
  public volatile long backlogBytes = 1 << 20;
  public long backlogSeconds = 3600;
  public int leastToWrite;
  public int leastToAcknowledge;
  public int mostLagSeconds = 10;
  public int shutdownSeconds = 10;

  /// The words after `AUTH` for another server, if any.
  public List<String> login() {
    return password.isEmpty()
        ? List.of()
        : user.isEmpty() ? List.of(password) : List.of(user, password);
  }
}
