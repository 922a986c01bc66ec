package dev.larder.cache;

import dev.larder.cache.testing.Table;
import java.sql.SQLException;
import java.util.List;

/// Applies queued writes to a [Table], in one transaction.
record NameWriter(Table table) implements WriteBehind.Writer<Long, String> {
  @Override
  public void write(List<WriteBehind.Write<Long, String>> batch) throws SQLException {
    try (var connection = table.database().getConnection();
        var delete = connection.prepareStatement("DELETE FROM names WHERE id = ?");
        var insert = connection.prepareStatement("INSERT INTO names VALUES (?, ?)")) {
      connection.setAutoCommit(false);
      for (var write : batch) {
        delete.setLong(1, write.key());
        delete.execute();
        if (write.value().isPresent()) {
          insert.setLong(1, write.key());
          insert.setString(2, write.value().get());
          insert.execute();
        }
      }
      connection.commit();
    }
  }
}
