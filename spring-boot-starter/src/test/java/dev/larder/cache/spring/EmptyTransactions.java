package dev.larder.cache.spring;

import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/// Spring's reactive transactions with no database behind them: a test plays its part.
final class EmptyTransactions extends AbstractReactiveTransactionManager {
  private static final long serialVersionUID = 1;

  static final TransactionalOperator OPERATOR =
      TransactionalOperator.create(new EmptyTransactions());

  @Override
  protected Object doGetTransaction(TransactionSynchronizationManager manager) {
    return new Object();
  }

  @Override
  protected Mono<Void> doBegin(
      TransactionSynchronizationManager manager,
      Object transaction,
      TransactionDefinition definition) {
    return Mono.empty();
  }

  @Override
  protected Mono<Void> doCommit(
      TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
    return Mono.empty();
  }

  @Override
  protected Mono<Void> doRollback(
      TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
    return Mono.empty();
  }
}
