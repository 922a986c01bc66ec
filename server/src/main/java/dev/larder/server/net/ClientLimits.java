package dev.larder.server.net;

import dev.larder.engine.client.ClientType;
import dev.larder.server.settings.OutputLimit;
import dev.larder.server.settings.ServerSettings;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Closes the clients that idle too long or buffer too much. Guarded by the engine lock.
final class ClientLimits {
  private static final long CHECK_EVERY_MILLIS = 100;

  /// A connection that grows by this much brings the check of the budget forward.
  private static final long GROWTH_WORTH_A_CHECK_BYTES = 4 << 20;

  /// Ten words of 16 KB are the most that the parser accepts before authentication.
  private static final long UNAUTHENTICATED_INPUT_BYTES = 1 << 20;

  private static final long NOT_OVER = Long.MIN_VALUE;

  /// What is remembered of one connection between checks.
  static final class Watch {
    long inputBytes;
    private long bufferedBytes;
    private long activeAtMillis;
    private long overSoftLimitSince = NOT_OVER;
  }

  private final ServerSettings settings;
  private final NetworkStats stats;
  private final System.Logger log;
  private final Set<Connection> connections = new LinkedHashSet<>();
  private long checkedAtMillis;

  ClientLimits(ServerSettings settings, NetworkStats stats, System.Logger log) {
    this.settings = settings;
    this.stats = stats;
    this.log = log;
  }

  Watch watch(Connection connection) {
    connections.add(connection);
    return new Watch();
  }

  void forget(Connection connection) {
    connections.remove(connection);
  }

  void checkAfterTurn(Connection connection) {
    if (connection.session.isClosing()) {
      return;
    }
    long hardBytes = connection.outputLimit().hardBytes();
    long inputLimit =
        connection.session.needsAuthentication()
            ? UNAUTHENTICATED_INPUT_BYTES
            : settings.queryBufferLimitBytes;
    if (connection.inputBytes() > inputLimit && !connection.session.replaying) {
      stats.droppedForInput++;
      drop(connection, "client-query-buffer-limit");
    } else if (connection.output.hasOverflowed()
        || (hardBytes != 0 && connection.outputBytes() > hardBytes)) {
      stats.droppedForOutput++;
      drop(connection, hardBytes != 0 ? "client-output-buffer-limit" : "maxmemory-clients");
    } else if (connection.inputBytes() + connection.output.size()
        > connection.watch.bufferedBytes + GROWTH_WORTH_A_CHECK_BYTES) {
      checkAll(checkedAtMillis);
    }
  }

  void checkIfDue(long nowMillis) {
    if (Math.abs(nowMillis - checkedAtMillis) >= CHECK_EVERY_MILLIS) {
      checkAll(nowMillis);
    }
  }

  private void checkAll(long nowMillis) {
    checkedAtMillis = nowMillis;
    long totalBytes = 0;
    for (Connection connection : connections) {
      long bufferedBytes = connection.inputBytes() + connection.outputBytes();
      if (bufferedBytes != connection.watch.bufferedBytes) {
        connection.watch.bufferedBytes = bufferedBytes;
        connection.watch.activeAtMillis = nowMillis;
      }
      if (isIdleTooLong(connection, nowMillis)) {
        connection.session.kill();
      } else if (isOverSoftLimitTooLong(connection, nowMillis)) {
        stats.droppedForOutput++;
        drop(connection, "client-output-buffer-limit");
      } else if (isInBudget(connection)) {
        totalBytes += bufferedBytes;
      }
    }
    if (totalBytes > settings.effectiveClientBudgetBytes()) {
      dropLargest(totalBytes - settings.effectiveClientBudgetBytes());
    }
  }

  /// Replicas share one backlog, which their own limit bounds. So does the source's limit the
  /// stream of a move.
  private static boolean isInBudget(Connection connection) {
    return !connection.output.hasOverflowed()
        && connection.session.type != ClientType.REPLICA
        && !connection.session.replaying;
  }

  private boolean isIdleTooLong(Connection connection, long nowMillis) {
    long idleMillis =
        nowMillis
            - Math.max(connection.session.lastCommandAtMillis, connection.watch.activeAtMillis);
    return settings.idleTimeoutSeconds != 0
        && !connection.session.isSuspended()
        && !connection.session.monitoring
        && !connection.session.replaying
        && connection.session.type == ClientType.NORMAL
        && idleMillis > settings.idleTimeoutSeconds * 1000L;
  }

  private boolean isOverSoftLimitTooLong(Connection connection, long nowMillis) {
    OutputLimit limit = connection.outputLimit();
    Watch watch = connection.watch;
    if (limit.softBytes() == 0 || connection.outputBytes() < limit.softBytes()) {
      watch.overSoftLimitSince = NOT_OVER;
      return false;
    }
    if (watch.overSoftLimitSince == NOT_OVER) {
      watch.overSoftLimitSince = nowMillis;
    }
    return (nowMillis - watch.overSoftLimitSince) / 1000.0 > (double) limit.softSeconds();
  }

  private void dropLargest(long excessBytes) {
    List<Connection> largestFirst =
        connections.stream()
            .filter(
                connection ->
                    !connection.session.noEvict
                        && isInBudget(connection)
                        && connection.watch.bufferedBytes > 0)
            .sorted(Comparator.comparingLong(connection -> -connection.watch.bufferedBytes))
            .toList();
    long left = excessBytes;
    for (int i = 0; i < largestFirst.size() && left > 0; i++) {
      left -= largestFirst.get(i).watch.bufferedBytes;
      stats.droppedForBudget++;
      drop(largestFirst.get(i), "maxmemory-clients");
    }
  }

  private void drop(Connection connection, String setting) {
    log.log(
        Level.WARNING,
        "Closing client "
            + connection.session.id
            + " from "
            + connection.remoteAddress()
            + ": its buffers exceed "
            + setting);
    connection.session.kill();
  }
}
