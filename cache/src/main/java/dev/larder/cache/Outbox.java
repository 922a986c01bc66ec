package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.internal.lease.Invalidations;
import dev.larder.cache.internal.objects.KeyText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import javax.sql.DataSource;

/// Makes a cache's invalidations survive a crash, by committing each with the change itself. Every
/// process that has an outbox on the cache delivers those that others left behind.
///
/// It needs this table:
///
///     CREATE TABLE larder_outbox (
///       id CHAR(36) PRIMARY KEY, cache_name VARCHAR(255) NOT NULL, cache_key VARCHAR(4000) NOT NULL)
public final class Outbox<K> {
  private static final int BATCH = 500;

  private final DataSource database;
  private final String cacheId;
  private final Invalidations invalidations;

  /// A change to the database, made on the connection that it is given.
  @FunctionalInterface
  public interface Change {
    void run(Connection connection) throws SQLException;
  }

  Outbox(DataSource database, String cacheId, Invalidations invalidations) {
    this.database = database;
    this.cacheId = cacheId;
    this.invalidations = invalidations;
  }

  /// Makes the change in a transaction of its own, and invalidates the key after the commit.
  public void update(K key, Change change) throws SQLException {
    String keyText = KeyText.of(requireNonNull(key));
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      try {
        change.run(connection);
        insert(connection, keyText);
        connection.commit();
      } catch (Throwable e) {
        rollBack(connection, e);
        throw e;
      }
    } finally {
      invalidations.invalidate(List.of(keyText));
    }
  }

  /// Records an invalidation in your own transaction. It is delivered within a second of the
  /// commit; call [Cache#invalidate] too, if you cannot wait for that.
  public void record(Connection connection, K key) throws SQLException {
    insert(connection, KeyText.of(requireNonNull(key)));
  }

  /// Delivers committed invalidations, and deletes them once the server has them.
  void relay() throws SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(true);
      Map<String, String> keysById;
      do {
        keysById = select(connection);
        if (keysById.isEmpty() || !invalidations.invalidate(Set.copyOf(keysById.values()))) {
          return;
        }
        delete(connection, keysById.keySet());
      } while (keysById.size() == BATCH);
    }
  }

  /// What ended the transaction has often broken the connection too, and is the error to report.
  private static void rollBack(Connection connection, Throwable cause) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }

  private void insert(Connection connection, String keyText) throws SQLException {
    try (var insert =
        connection.prepareStatement(
            "INSERT INTO larder_outbox (id, cache_name, cache_key) VALUES (?, ?, ?)")) {
      insert.setString(1, UUID.randomUUID().toString());
      insert.setString(2, cacheId);
      insert.setString(3, keyText);
      insert.executeUpdate();
    }
  }

  private Map<String, String> select(Connection connection) throws SQLException {
    try (var select =
        connection.prepareStatement(
            "SELECT id, cache_key FROM larder_outbox WHERE cache_name = ?")) {
      select.setString(1, cacheId);
      select.setMaxRows(BATCH);
      try (var rows = select.executeQuery()) {
        var keysById = new HashMap<String, String>();
        while (rows.next()) {
          keysById.put(rows.getString(1), rows.getString(2));
        }
        return keysById;
      }
    }
  }

  private static void delete(Connection connection, Set<String> ids) throws SQLException {
    try (var delete = connection.prepareStatement("DELETE FROM larder_outbox WHERE id = ?")) {
      for (String id : new TreeSet<>(ids)) { // In one order, so that two relays cannot deadlock.
        delete.setString(1, id);
        delete.addBatch();
      }
      delete.executeBatch();
    }
  }
}
