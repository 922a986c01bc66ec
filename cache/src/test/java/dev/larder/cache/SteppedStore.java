package dev.larder.cache;

import dev.larder.cache.internal.store.MemoryStore;
import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Store;
import java.lang.reflect.Proxy;
import java.util.Set;

/// A store that runs a hook before each request, and before each reply is seen.
record SteppedStore(MemoryStore memory, Runnable step) implements Store {
  private static final Set<String> STEPS = Set.of("get", "swap", "overwrite", "await");

  @Override
  public Shard shardOf(String key) {
    return (Shard)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Shard.class},
            (proxy, method, arguments) -> {
              if (STEPS.contains(method.getName())) {
                step.run();
              }
              return method.invoke(memory, arguments);
            });
  }

  @Override
  public boolean isAvailable() {
    return true;
  }

  @Override
  public int failovers() {
    return 0;
  }

  @Override
  public void close() {}
}
