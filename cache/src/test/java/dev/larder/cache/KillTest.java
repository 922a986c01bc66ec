package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.NeedsRedis;
import dev.larder.cache.testing.Postgres;
import dev.larder.cache.testing.Subprocess;
import dev.larder.cache.testing.Table;
import dev.larder.cache.testing.TestServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// An application dies in another process, on PostgreSQL, and this one carries on its work.
@NeedsRedis
class KillTest {
  private static final int KEYS = 50;

  @AutoClose private final TestServer server = TestServer.start();
  @AutoClose private final Larder larder = connect(server.url());
  private final String schema = Postgres.newSchema();
  private final Table table = new Table(Postgres.schema(schema));

  @Test
  void everyQueuedWriteWhoseCallReturnedReachesTheDatabase() throws IOException {
    var returned = new HashMap<Long, Long>();
    try (var application = new Subprocess(QueuesWrites.class, server.url(), schema)) {
      long count = 0;
      for (Iterator<String> lines = application.lines(); lines.hasNext(); ) {
        long number = Long.parseLong(lines.next());
        returned.put(number % KEYS, number);
        if (++count % 500 == 0 && !table.rows().isEmpty()) {
          application.kill();
        }
      }
    }
    var queue = queueing(larder, table).writeBehind();
    Eventually.holds(() -> queue.pending() == 0);
    Map<Long, String> rows = table.rows();
    assertThat(returned)
        .hasSize(KEYS)
        .allSatisfy(
            (id, number) ->
                assertThat(Long.parseLong(rows.get(id))).isGreaterThanOrEqualTo(number));
  }

  @Test
  void outboxDeliversTheInvalidationOfAProcessThatDiedAfterItsCommit() throws Exception {
    table.execute(OutboxTest.TABLE);
    table.save(1, "old");
    var cache = Fleet.names(larder).build(table::find);
    Fleet.holdLocally(cache, 1L);
    try (var application = new Subprocess(CommitsAndDies.class, server.url(), schema)) {
      assertThat(application.lines().next()).isEqualTo("committed");
    }
    assertThat(cache.get(1L)).contains("old");
    larder.outbox(cache, table.database());
    assertThat(cache.get(1L)).contains("new");
  }

  @Test
  void outboxFollowsTheFateOfItsTransaction() throws SQLException {
    var cache = Fleet.names(larder).build(table::find);
    assertThatThrownBy(() -> larder.outbox(cache, table.database()))
        .hasMessageContaining("larder_outbox");
    table.execute(OutboxTest.TABLE);
    table.save(1, "old");
    var outbox = larder.outbox(cache, table.database());
    assertThatThrownBy(
            () ->
                outbox.update(
                    1L,
                    connection -> {
                      rename(connection, "never");
                      throw new SQLException("refused");
                    }))
        .hasMessage("refused");
    assertThat(cache.get(1L)).contains("old");

    outbox.update(1L, connection -> rename(connection, "new"));
    assertThat(cache.get(1L)).contains("new");
    Eventually.holds(
        () -> {
          try (var connection = table.database().getConnection();
              var statement = connection.createStatement()) {
            return !statement.executeQuery("SELECT * FROM larder_outbox").next();
          }
        });
  }

  static final class QueuesWrites {
    public static void main(String[] arguments) {
      var queue =
          queueing(connect(arguments[0]), new Table(Postgres.schema(arguments[1]))).writeBehind();
      for (long number = 0; number < 1_000_000; number++) {
        queue.put(number % KEYS, String.valueOf(number));
        System.out.println(number);
      }
    }
  }

  static final class CommitsAndDies {
    public static void main(String[] arguments) throws SQLException {
      var table = new Table(Postgres.schema(arguments[1]));
      Larder larder = connect(arguments[0]);
      var outbox = larder.outbox(Fleet.names(larder).build(table::find), table.database());
      larder.close(); // So that its own relay cannot get in before it dies.
      try (var connection = table.database().getConnection()) {
        connection.setAutoCommit(false);
        rename(connection, "new");
        outbox.record(connection, 1L);
        connection.commit();
        System.out.println("committed");
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private static Larder connect(String url) {
    return Larder.builder().timeout(Eventually.LIMIT).connect(url);
  }

  private static Cache<Long, String> queueing(Larder larder, Table table) {
    return Fleet.names(larder).writeBehind(new NameWriter(table)).build(table::find);
  }

  private static void rename(Connection connection, String name) throws SQLException {
    try (var update = connection.prepareStatement("UPDATE names SET name = ? WHERE id = 1")) {
      update.setString(1, name);
      update.execute();
    }
  }
}
