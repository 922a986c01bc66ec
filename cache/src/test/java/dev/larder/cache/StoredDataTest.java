package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.WriteBehind.Write;
import dev.larder.cache.lock.Hold;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Table;
import dev.larder.cache.testing.TestServer;
import io.lettuce.core.ScriptOutputType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// What version 0.1 left on a server. A release that reads it otherwise would lose queued writes,
/// refuse rows that exist, or miss the invalidations of processes that have yet to be upgraded.
class StoredDataTest {
  /// Their names and fields are a part of the stored keys and entries.
  record Sku(String brand, int number) {}

  record Product(String name, long cents) {}

  private static final Sku TEA = new Sku("acme", 1);
  private static final Product LOADED = new Product("loaded", 0);

  @AutoClose private final TestServer server = TestServer.start();

  @AutoClose
  private final Larder larder =
      Larder.builder()
          .namespace("shop")
          .keepEntriesAcrossRestarts()
          .timeout(Eventually.LIMIT)
          .connect(server.url());

  @BeforeEach
  void restore() throws IOException {
    String script = Files.readString(Path.of("src/test/resources/stored/0.1.lua"));
    server.commands().eval(script, ScriptOutputType.STATUS);
  }

  @Test
  void entriesAreHits() {
    Cache<Sku, Product> products = products().build(sku -> Optional.of(LOADED));
    assertThat(products.get(TEA)).contains(new Product("tea", 250));
    assertThat(products.get(new Sku("acme", 2))).isEmpty();
  }

  @Test
  void guardsKnowTheirKeys() {
    Cache<Sku, Product> products =
        products().bloomGuard(20, 0.001, Stream::empty).build(sku -> Optional.of(LOADED));
    assertThat(products.getAll(IntStream.range(10, 30).mapToObj(n -> new Sku("acme", n)).toList()))
        .containsOnlyKeys(IntStream.range(10, 20).mapToObj(n -> new Sku("acme", n)).toList());

    Cache<Long, String> names =
        Fleet.names(larder).allowList(9, Stream::empty).build(id -> Optional.of("loaded"));
    assertThat(names.getAll(List.of(2L, 3L, 4L))).containsOnlyKeys(3L);
  }

  @Test
  void queuedWritesAndDeadLettersReachTheWriter() {
    var written = new CopyOnWriteArrayList<Write<Sku, Product>>();
    WriteBehind<Sku, Product> queue =
        products().writeBehind(written::addAll).build(sku -> Optional.empty()).writeBehind();
    assertThat(queue.deadLetters().values()).singleElement().asString().endsWith("too dear");
    queue.retryDeadLetters();
    Eventually.holds(() -> queue.pending() == 0);
    assertThat(written.stream().map(write -> write.key().number())).containsExactly(4, 5, 3);
    assertThat(written.stream().map(write -> write.value().map(Product::name).orElse("deleted")))
        .containsExactly("jam", "deleted", "gold");
  }

  @Test
  void aQueuedWriteOfALaterFormatIsNotMisread() {
    String key = "dev.larder.cache.StoredDataTest$Sku(\"acme\",6)";
    server.commands().hset("larder:pin:{shop/products}:writes", key, "0".repeat(15) + "1\2");
    Cache<Sku, Product> products =
        products().writeBehind(batch -> {}).build(sku -> Optional.empty());
    assertThatThrownBy(() -> products.get(new Sku("acme", 6)))
        .hasMessageContaining("needs a newer Larder");
  }

  @Test
  void anOutboxRowInvalidatesItsEntry() throws SQLException {
    var table = new Table();
    table.execute(OutboxTest.TABLE);
    table.execute(
        "INSERT INTO larder_outbox VALUES ('0b5ad2f6-3f0c-4a53-9d52-5c1f7f3f6a10', 'shop/products',"
            + " 'dev.larder.cache.StoredDataTest$Sku(\"acme\",1)')");
    Cache<Sku, Product> products = products().build(sku -> Optional.of(LOADED));
    larder.outbox(products, table.database());
    assertThat(products.get(TEA)).contains(LOADED);
  }

  @Test
  void fencingTokensGoOnRising() throws InterruptedException {
    try (Hold hold =
        larder.lock("till", Eventually.LIMIT).tryAcquire(Duration.ZERO).orElseThrow()) {
      assertThat(Instant.ofEpochMilli(hold.fencingToken() / 1000)).isAfter("2200-01-01T00:00:00Z");
    }
  }

  private CacheBuilder<Sku, Product> products() {
    return larder.cache("products", Sku.class, Product.class).timeToLive(Fleet.LIFETIME);
  }
}
