package dev.larder.cache.testing;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/// A table of names in a real database, H2 unless another is given. It counts its queries, and can
/// hold one back after it has read.
public final class Table {
  private final AtomicInteger queries = new AtomicInteger();
  private final AtomicReference<Stall> nextStall = new AtomicReference<>();
  private final DataSource database;
  private volatile RuntimeException failure;

  /// One query that has read its rows, but does not return until told to.
  public static final class Stall {
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    public void awaitRead() {
      Threads.await(reached);
    }

    public void release() {
      released.countDown();
    }
  }

  public Table() {
    this(h2());
  }

  public Table(DataSource database) {
    this.database = database;
    execute("CREATE TABLE IF NOT EXISTS names (id BIGINT PRIMARY KEY, name VARCHAR(40) NOT NULL)");
  }

  public static DataSource h2() {
    var database = new org.h2.jdbcx.JdbcDataSource();
    database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=40000");
    return database;
  }

  public DataSource database() {
    return database;
  }

  public Optional<String> find(long id) {
    return Optional.ofNullable(findAll(Set.of(id)).get(id));
  }

  public Map<Long, String> findAll(Set<Long> ids) {
    queries.incrementAndGet();
    Map<Long, String> rows =
        select(ids.stream().map(String::valueOf).collect(Collectors.joining(",", "id IN (", ")")));
    Stall stall = nextStall.getAndSet(null);
    if (stall != null) {
      stall.reached.countDown();
      Threads.await(stall.released);
    }
    if (failure != null) {
      throw failure;
    }
    return rows;
  }

  /// Every row, without counting as a query.
  public Map<Long, String> rows() {
    return select("TRUE");
  }

  public String save(long id, String name) {
    execute(
        "MERGE INTO names USING (VALUES (%d, '%s')) AS given (id, name) ON names.id = given.id WHEN MATCHED THEN UPDATE SET name = given.name WHEN NOT MATCHED THEN INSERT VALUES (given.id, given.name)"
            .formatted(id, name));
    return name;
  }

  public void delete(long id) {
    execute("DELETE FROM names WHERE id = " + id);
  }

  public void execute(String sql) {
    try (var connection = database.getConnection();
        var statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public int queries() {
    return queries.get();
  }

  public Stall stallNextQuery() {
    var stall = new Stall();
    nextStall.set(stall);
    return stall;
  }

  /// Makes queries throw, or with null, work again.
  public void failWith(RuntimeException exception) {
    failure = exception;
  }

  private Map<Long, String> select(String condition) {
    try (var connection = database.getConnection();
        var statement = connection.createStatement();
        var result = statement.executeQuery("SELECT id, name FROM names WHERE " + condition)) {
      var rows = new HashMap<Long, String>();
      while (result.next()) {
        rows.put(result.getLong(1), result.getString(2));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
