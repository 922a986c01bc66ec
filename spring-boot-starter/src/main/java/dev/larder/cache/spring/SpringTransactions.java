package dev.larder.cache.spring;

import dev.larder.cache.CacheTransaction;
import dev.larder.cache.Larder;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// Gives each of Spring's transactions a [CacheTransaction], by listening to every manager.
final class SpringTransactions
    implements BeanPostProcessor, PriorityOrdered, TransactionExecutionListener {
  private static final ThreadLocal<@Nullable CacheTransaction> BEGINNING = new ThreadLocal<>();

  static @Nullable CacheTransaction current() {
    if (!TransactionSynchronizationManager.isActualTransactionActive()
        || !TransactionSynchronizationManager.isSynchronizationActive()) {
      return null;
    }
    return TransactionSynchronizationManager.getResource(Binding.class)
            instanceof CacheTransaction bound
        ? bound
        : bind(CacheTransaction.alreadyBegun());
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof PlatformTransactionManager
        && bean instanceof ConfigurableTransactionManager manager) {
      manager.addListener(this);
    }
    if (bean instanceof Larder larder) {
      larder.defaultToTransactions(SpringTransactions::current);
    }
    return bean;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    BEGINNING.set(CacheTransaction.begin());
  }

  @Override
  public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
    CacheTransaction begun = BEGINNING.get();
    BEGINNING.remove();
    if (begun != null
        && failure == null
        && execution.isNewTransaction()
        && TransactionSynchronizationManager.isSynchronizationActive()
        && !TransactionSynchronizationManager.hasResource(Binding.class)) {
      bind(begun);
    }
  }

  private static CacheTransaction bind(CacheTransaction transaction) {
    var binding = new Binding(transaction);
    TransactionSynchronizationManager.registerSynchronization(binding);
    binding.resume();
    return transaction;
  }

  private static final class Binding implements TransactionSynchronization {
    private final CacheTransaction transaction;
    private boolean partlyRolledBack;

    Binding(CacheTransaction transaction) {
      this.transaction = transaction;
    }

    /// First, so that whatever else follows a commit finds the cache up to date.
    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
      TransactionSynchronizationManager.unbindResourceIfPossible(Binding.class);
    }

    @Override
    public void resume() {
      TransactionSynchronizationManager.bindResource(Binding.class, transaction);
    }

    @Override
    public void savepointRollback(Object savepoint) {
      partlyRolledBack = true;
    }

    @Override
    public void afterCommit() {
      transaction.complete(!partlyRolledBack);
    }

    /// Settles a rollback, and anything that other callbacks did after the commit.
    @Override
    public void afterCompletion(int status) {
      suspend();
      transaction.complete(false);
    }
  }
}
