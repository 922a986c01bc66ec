package dev.larder.cache.spring;

import java.util.concurrent.CompletableFuture;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/// The reactive transaction in which a call's result was subscribed to. Nothing says when it began,
/// so such a call neither reads nor fills the cache, and what it changes is evicted at the end.
final class ReactiveTransaction implements TransactionSynchronization {
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  private ReactiveTransaction() {}

  /// Empty if the subscriber is in no transaction.
  static Mono<ReactiveTransaction> join() {
    return TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class)
        .filter(manager -> manager.isActualTransactionActive() && manager.isSynchronizationActive())
        .map(
            manager -> {
              var transaction = new ReactiveTransaction();
              manager.registerSynchronization(transaction);
              return transaction;
            });
  }

  /// Runs an action when the transaction ends, however it does, or now if it has.
  void afterEnd(Runnable action) {
    var unused = ended.thenRun(action);
  }

  @Override
  public Mono<Void> afterCommit() {
    return end();
  }

  @Override
  public Mono<Void> afterCompletion(int status) {
    return end();
  }

  /// Evictions block, which the database driver's thread must not.
  private Mono<Void> end() {
    return ended.getNumberOfDependents() == 0
        ? Mono.fromRunnable(() -> ended.complete(true))
        : Mono.<Void>fromRunnable(() -> ended.complete(true))
            .subscribeOn(Schedulers.boundedElastic());
  }
}
