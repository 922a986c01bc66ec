package dev.larder.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/// The shop's database: H2 in memory, with ids from 0. It counts its queries.
public final class Catalog implements AutoCloseable {
  public static final int PRODUCTS = 2000;

  private final AtomicLong queries = new AtomicLong();
  private final Connection connection = sql(() -> DriverManager.getConnection("jdbc:h2:mem:"));
  private volatile Runnable afterRead = () -> {};

  private interface Statement<T> {
    T run() throws SQLException;
  }

  public Catalog() {
    this(PRODUCTS);
  }

  public Catalog(int products) {
    sql(
        () -> {
          try (var create = connection.createStatement()) {
            return create.execute(
                "CREATE TABLE products (id BIGINT PRIMARY KEY, name VARCHAR NOT NULL) AS SELECT x, 'Jar ' || x FROM SYSTEM_RANGE(0, %d)"
                    .formatted(products - 1));
          }
        });
  }

  public Optional<Product> find(long id) {
    queries.incrementAndGet();
    Optional<Product> found =
        sql(
            () -> {
              try (var select =
                  connection.prepareStatement("SELECT name FROM products WHERE id = ?")) {
                select.setLong(1, id);
                try (var rows = select.executeQuery()) {
                  return rows.next()
                      ? Optional.of(new Product(id, rows.getString(1)))
                      : Optional.empty();
                }
              }
            });
    afterRead.run();
    return found;
  }

  public List<Long> ids() {
    return sql(
        () -> {
          try (var select = connection.prepareStatement("SELECT id FROM products");
              var rows = select.executeQuery()) {
            var ids = new ArrayList<Long>();
            while (rows.next()) {
              ids.add(rows.getLong(1));
            }
            return ids;
          }
        });
  }

  public void rename(long id, String name) {
    sql(
        () -> {
          try (var update =
              connection.prepareStatement("UPDATE products SET name = ? WHERE id = ?")) {
            update.setString(1, name);
            update.setLong(2, id);
            return update.executeUpdate();
          }
        });
  }

  /// How many times [#find] has run.
  public long queries() {
    return queries.get();
  }

  /// Makes each [#find] slow: it runs this between reading its row and returning it.
  void afterEachRead(Runnable delay) {
    afterRead = delay;
  }

  @Override
  public void close() {
    sql(
        () -> {
          connection.close();
          return true;
        });
  }

  private static <T> T sql(Statement<T> statement) {
    try {
      return statement.run();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
