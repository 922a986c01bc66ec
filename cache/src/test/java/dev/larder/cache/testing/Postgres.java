package dev.larder.cache.testing;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.UUID;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/// The throw-away PostgreSQL that `scripts/test-library` describes in the environment.
public final class Postgres {
  private Postgres() {}

  /// Makes an empty schema, and returns its name.
  public static String newSchema() {
    String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    try (var connection = schema("public").getConnection();
        var statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return schema;
  }

  public static DataSource schema(String name) {
    var database = new PGSimpleDataSource();
    String port =
        requireNonNull(System.getenv("PGPORT"), "Run this test with scripts/test-library");
    database.setUrl(
        "jdbc:postgresql://localhost:%s/postgres?sslmode=disable&currentSchema=%s"
            .formatted(port, name));
    database.setUser(System.getenv("PGUSER"));
    database.setPassword(System.getenv("PGPASSWORD"));
    return database;
  }
}
