package dev.larder.cache.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.CacheEvent;
import dev.larder.cache.Larder;
import dev.larder.cache.spring.Shop.Product;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/// What the annotations do on any store. One application serves all tests, each with its own ids.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AnnotationContract {
  static final Runnable NO_PAUSE = () -> {};

  Shop shop;
  Products products;
  long id;
  private long loadsBefore;

  abstract Shop open();

  @BeforeAll
  void start() {
    shop = open();
    products = shop.products;
  }

  @AfterAll
  void stop() {
    shop.close();
  }

  @BeforeEach
  void nextRow() {
    shop.store(++id, "old");
    loadsBefore = shop.loads();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stampedeMakesOneCall(boolean sync) {
    long waitsBefore = shop.nativeCache().count(CacheEvent.WAIT);
    Runnable untilAllWait =
        () ->
            Eventually.holds(() -> shop.nativeCache().count(CacheEvent.WAIT) - waitsBefore >= 255);
    assertThat(Threads.joinAll(Threads.startAll(256, i -> find(sync, untilAllWait))))
        .containsOnly(Optional.of(new Product(id, "old")));
    assertThat(loads()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void slowCallThatRacesAnEvictionIsNotCached(boolean sync) {
    find(sync, () -> elsewhere(() -> products.rename(id, "new")));
    assertThat(name()).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void exceptionReachesTheCallerAndReleasesTheLease(boolean sync) {
    assertThatThrownBy(
            () ->
                find(
                    sync,
                    () -> {
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);
    assertCachedByNextCall("old");
  }

  @Test
  void unlessReleasesTheLease() {
    shop.store(id, "draft");
    products.findUnlessDraft(id);
    shop.store(id, "final");
    assertCachedByNextCall("final");
  }

  @Test
  void absenceIsCached() {
    assertThat(products.find(-id, NO_PAUSE)).isEmpty();
    assertThat(products.findSync(-id, NO_PAUSE)).isEmpty();
    assertThat(loads()).isOne();
  }

  @Test
  void compoundKeysNeverCollideAndGenericValuesKeepTheirType() {
    for (int round = 0; round < 2; round++) {
      assertThat(products.search("a,b", "c")).extracting(Product::name).containsExactly("a,b", "c");
      assertThat(products.search("a", "b,c")).extracting(Product::name).containsExactly("a", "b,c");
    }
    assertThat(loads()).isEqualTo(2);
  }

  @Test
  void valueDeclaredAsObjectKeepsItsClass() {
    var value = Map.of("tea", List.of(new Product(1, "tea")));
    products.anything(id, value);
    assertThat(products.anything(id, "unused")).isEqualTo(value);
  }

  @Test
  void evictAllEntries() {
    name();
    products.deleteAll();
    assertThat(products.find(id, NO_PAUSE)).isEmpty();
  }

  @Test
  void earlyEvictionAlsoDropsWhatWasCachedDuringTheMethod() {
    products.renameAfterEvicting(id, "new", () -> elsewhere(this::name));

    assertThat(name()).isEqualTo("new");
  }

  @Test
  void earlyEvictionKeepsTheFillOfItsOwnCall() {
    name();
    shop.store(id, "new");
    products.reload(id);

    assertThat(shop.cache().get(id, Product.class)).isEqualTo(new Product(id, "new"));
  }

  @Test
  void updateOfACacheBuiltByHandWaitsForTheCommit() {
    var cache =
        shop.context
            .getBean(Larder.class)
            .cache("by hand", Long.class, String.class)
            .timeToLive(Eventually.LIMIT)
            .build(
                key ->
                    Optional.of(
                        shop.jdbc.queryForObject(
                            "SELECT name FROM products WHERE id = ?", String.class, key)));

    transaction()
        .executeWithoutResult(
            status -> {
              cache.update(id, () -> shop.store(id, "new"));
              elsewhere(() -> assertThat(cache.get(id)).contains("old"));
            });
    assertThat(cache.get(id)).contains("new");
  }

  @Test
  void putIsWrittenThrough() {
    products.save(new Product(id, "first"), NO_PAUSE);
    products.save(new Product(id, "second"), NO_PAUSE);
    assertThat(name()).isEqualTo("second");
    assertThat(loads()).isZero();
  }

  @Test
  void putKeyedByItsResultIsWrittenThrough() {
    outlastEarlierClears();
    products.saveByResult(new Product(id, "new"), NO_PAUSE);
    assertThat(name()).isEqualTo("new");
    assertThat(loads()).isZero();
  }

  @Test
  void racingPutsLeaveWhatTheDatabaseHas() {
    Runnable overtake = () -> elsewhere(() -> products.save(new Product(id, "later"), NO_PAUSE));
    products.save(new Product(id, "earlier"), overtake);
    assertThat(name()).isEqualTo("later");
    products.saveByResult(new Product(id, "earlier"), overtake);
    assertThat(name()).isEqualTo("later");
  }

  @Test
  void evictionWaitsForTheCommitButItsTransactionSeesTheChange() {
    name();
    transaction()
        .executeWithoutResult(
            status -> {
              products.rename(id, "new");
              assertThat(name()).isEqualTo("new");
              elsewhere(() -> assertThat(name()).isEqualTo("old"));
            });
    assertThat(name()).isEqualTo("new");
  }

  @Test
  void rollbackLeavesNeitherPutsNorFills() {
    shop.store(-id, "old");
    transaction()
        .executeWithoutResult(
            status -> {
              products.save(new Product(id, "never"), NO_PAUSE);
              shop.store(-id, "never");
              assertThat(products.find(-id, NO_PAUSE)).contains(new Product(-id, "never"));
              elsewhere(() -> assertThat(name()).isEqualTo("old"));
              status.setRollbackOnly();
            });
    assertThat(name()).isEqualTo("old");
    assertThat(products.find(-id, NO_PAUSE)).contains(new Product(-id, "old"));
  }

  @Test
  void putThatASavepointUndoesIsNotCached() {
    var nested = transaction();
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    transaction()
        .executeWithoutResult(
            outer ->
                nested.executeWithoutResult(
                    inner -> {
                      products.save(new Product(id, "never"), NO_PAUSE);
                      inner.setRollbackOnly();
                    }));
    assertThat(name()).isEqualTo("old");
  }

  @Test
  void innerTransactionThatCommitsEvictsAtOnce() {
    name();
    var inner = transaction();
    inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    transaction()
        .executeWithoutResult(
            outer -> {
              inner.executeWithoutResult(status -> products.rename(id, "new"));
              elsewhere(() -> assertThat(name()).isEqualTo("new"));
              outer.setRollbackOnly();
            });
  }

  @Test
  void loadAndPutInATransactionAreCachedOnCommit() {
    outlastEarlierClears();
    transaction()
        .executeWithoutResult(
            status -> {
              name();
              name();
              products.save(new Product(-id, "new"), NO_PAUSE);
              assertThat(shop.nativeCache().count(CacheEvent.LOAD) - loadsBefore).isOne();
            });
    assertThat(name()).isEqualTo("old");
    assertThat(products.find(-id, NO_PAUSE)).contains(new Product(-id, "new"));
    assertThat(loads()).isOne();
  }

  @Test
  void repeatableReadOfAnOldSnapshotIsNotCached() {
    var repeatable = transaction();
    repeatable.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    outlastEarlierClears();
    repeatable.executeWithoutResult(
        status -> {
          shop.jdbc.queryForList("SELECT * FROM products");
          elsewhere(() -> products.rename(id, "new"));
          assertThat(name()).as("the snapshot").isEqualTo("old");
        });
    assertThat(name()).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void futureIsCachedWhenItSucceedsAndReleasesWhenItFails(boolean sync) {
    Function<CompletableFuture<Product>, CompletableFuture<Product>> call =
        result -> sync ? products.laterSync(id, result) : products.later(id, result);
    assertThat(call.apply(CompletableFuture.failedFuture(new ArithmeticException())))
        .failsWithin(Eventually.LIMIT);
    var product = new Product(id, "later");
    Eventually.holds(
        () ->
            call.apply(completedFuture(product)).join().equals(product)
                && shop.cache().get(id) != null);
    assertThat(call.apply(new CompletableFuture<>()).join()).isEqualTo(product);
  }

  @Test
  void reactiveResultsAreCached() {
    var product = new Product(id, "reactive");
    assertThat(products.mono(id, Mono.just(product)).block()).isEqualTo(product);
    assertThat(products.mono(id, Mono.never()).block(Eventually.LIMIT)).isEqualTo(product);
    assertThat(products.flux(-id, Flux.just(product, product)).collectList().block()).hasSize(2);
    assertThat(products.flux(-id, Flux.never()).collectList().block(Eventually.LIMIT))
        .containsExactly(product, product);
  }

  @Test
  void reactiveResultThatNobodySubscribesToHoldsNothing() {
    var product = new Product(id, "reactive");
    var unused = products.mono(id, Mono.never());

    assertThat(products.mono(id, Mono.just(product)).block()).isEqualTo(product);
    assertThat(loads()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void reactiveTransactionEvictsAfterItsCommit(boolean early) {
    var changed = Mono.just(new Product(id, "new"));
    Runnable readThenCommit =
        () -> {
          elsewhere(() -> assertThat(name()).isEqualTo("old"));
          shop.store(id, "new");
        };
    (early ? products.evictBeforeMono(id, changed) : products.evictMono(id, changed))
        .then(Mono.fromRunnable(readThenCommit).subscribeOn(Schedulers.boundedElastic()))
        .as(EmptyTransactions.OPERATOR::transactional)
        .block();
    assertThat(name()).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void reactiveTransactionThatRollsBackCachesNothing(boolean put) {
    var uncommitted = Mono.just(new Product(id, "never"));
    EmptyTransactions.OPERATOR
        .execute(
            status -> {
              status.setRollbackOnly();
              return put ? products.putMono(id, uncommitted) : products.mono(id, uncommitted);
            })
        .blockLast();
    assertThat(name()).isEqualTo("old");
  }

  @Test
  void reactiveTransactionReadsItsOwnView() {
    name();
    var own = new Product(id, "uncommitted");
    assertThat(
            products.mono(id, Mono.just(own)).as(EmptyTransactions.OPERATOR::transactional).block())
        .isEqualTo(own);
  }

  @Test
  void cacheCanBeUsedByHand() {
    var cache = shop.cache();
    var product = new Product(id, "by hand");
    assertThat(cache.get(id)).isNull();
    assertThat(cache.putIfAbsent(id, product)).isNull();
    assertThat(cache.putIfAbsent(id, "other").get()).isEqualTo(product);
    assertThat(name()).isEqualTo("by hand");
    cache.put(id, "text");
    assertThat(cache.get((int) id, String.class)).isEqualTo("text");
    assertThatThrownBy(() -> cache.get(id, Product.class))
        .isInstanceOf(IllegalStateException.class);
    cache.evict(id);
    assertThat(cache.get(id, () -> 7L)).isEqualTo(7L);
  }

  String name() {
    return products.find(id, NO_PAUSE).orElseThrow().name();
  }

  private Optional<Product> find(boolean sync, Runnable pause) {
    return sync ? products.findSync(id, pause) : products.find(id, pause);
  }

  private long loads() {
    return shop.loads() - loadsBefore;
  }

  private void assertCachedByNextCall(String name) {
    elsewhere(() -> assertThat(name()).isEqualTo(name));
    assertThat(shop.cache().get(id, Product.class)).isEqualTo(new Product(id, name));
  }

  /// Work that begins within the clock's error of a clear is not cached. Waits until that is past.
  private void outlastEarlierClears() {
    Eventually.holds(
        () -> {
          String key = UUID.randomUUID().toString();
          transaction().executeWithoutResult(status -> shop.cache().get(key, () -> true));
          return shop.cache().get(key) != null;
        });
    Threads.unchecked(
        () -> new CountDownLatch(1).await(20, MILLISECONDS)); // The error itself varies.
    loadsBefore = shop.loads();
  }

  private TransactionTemplate transaction() {
    return new TransactionTemplate(shop.context.getBean(PlatformTransactionManager.class));
  }

  private static void elsewhere(Runnable task) {
    Threads.start(
            () -> {
              task.run();
              return true;
            })
        .join();
  }
}
