package dev.larder.cache.spring;

import dev.larder.cache.spring.Shop.Product;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.JdbcTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/// Each method runs `pause` after its statement, which lets a test act in the middle of it.
@CacheConfig("products")
class Products {
  private final JdbcTemplate jdbc;

  Products(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  @Cacheable(key = "#id")
  public Optional<Product> find(long id, Runnable pause) {
    Optional<Product> found =
        jdbc
            .query(
                "SELECT name FROM products WHERE id = ?",
                (row, number) -> new Product(id, row.getString(1)),
                id)
            .stream()
            .findFirst();
    pause.run();
    return found;
  }

  @Cacheable(key = "#id", sync = true)
  public Optional<Product> findSync(long id, Runnable pause) {
    return find(id, pause);
  }

  @Cacheable(key = "#id", unless = "#result.name == 'draft'")
  public Product findUnlessDraft(long id) {
    return find(id, () -> {}).orElseThrow();
  }

  @Cacheable
  public List<Product> search(String first, String second) {
    return List.of(new Product(0, first), new Product(0, second));
  }

  @Cacheable(key = "#id")
  public Object anything(long id, Object value) {
    return value;
  }

  @Cacheable(key = "#id")
  public CompletableFuture<Product> later(long id, CompletableFuture<Product> result) {
    return result;
  }

  @Cacheable(key = "#id", sync = true)
  public CompletableFuture<Product> laterSync(long id, CompletableFuture<Product> result) {
    return result;
  }

  @Cacheable(key = "#id")
  public Mono<Product> mono(long id, Mono<Product> result) {
    return result;
  }

  @Cacheable(key = "#id")
  public Flux<Product> flux(long id, Flux<Product> result) {
    return result;
  }

  @CachePut(key = "#product.id")
  public Product save(Product product, Runnable pause) {
    jdbc.update("MERGE INTO products VALUES (?, ?)", product.id(), product.name());
    pause.run();
    return product;
  }

  @CachePut(key = "#result.id")
  public Product saveByResult(Product product, Runnable pause) {
    return save(product, pause);
  }

  @CacheEvict(key = "#id")
  public void rename(long id, String name) {
    save(new Product(id, name), () -> {});
  }

  @CacheEvict(key = "#id", beforeInvocation = true)
  public void renameAfterEvicting(long id, String name, Runnable first) {
    first.run();
    rename(id, name);
  }

  @CacheEvict(key = "#id", beforeInvocation = true)
  @Cacheable(key = "#id")
  public Optional<Product> reload(long id) {
    return find(id, () -> {});
  }

  @CachePut(key = "#id")
  public Mono<Product> putMono(long id, Mono<Product> result) {
    return result;
  }

  @CacheEvict(key = "#id")
  public Mono<Product> evictMono(long id, Mono<Product> result) {
    return result;
  }

  @CacheEvict(key = "#id", beforeInvocation = true)
  public Mono<Product> evictBeforeMono(long id, Mono<Product> result) {
    return result;
  }

  @CacheEvict(allEntries = true)
  public void deleteAll() {
    jdbc.update("DELETE FROM products");
  }
}
