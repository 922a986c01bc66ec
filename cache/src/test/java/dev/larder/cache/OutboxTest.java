package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.testing.Table;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// What needs no second process. [KillTest] has the rest.
class OutboxTest {
  static final String TABLE =
      "CREATE TABLE larder_outbox (id CHAR(36) PRIMARY KEY, cache_name VARCHAR(255) NOT NULL,"
          + " cache_key VARCHAR(4000) NOT NULL)";

  @AutoClose private final Larder larder = Larder.localOnly();
  private final Table table = new Table();

  @Test
  void aRollbackThatFailsDoesNotHideWhyTheChangeDid() throws SQLException {
    table.execute(TABLE);
    var cache =
        larder
            .cache("names", Long.class, String.class)
            .timeToLive(Duration.ofMinutes(1))
            .build(table::find);
    var outbox = larder.outbox(cache, table.database());
    assertThatThrownBy(
            () ->
                outbox.update(
                    1L,
                    connection -> {
                      connection.close();
                      throw new SQLException("the database is shutting down");
                    }))
        .hasMessage("the database is shutting down");
  }
}
