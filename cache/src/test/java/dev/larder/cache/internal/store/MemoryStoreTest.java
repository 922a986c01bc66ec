package dev.larder.cache.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryStoreTest {
  @Test
  void neverEvictsBookkeeping() {
    var store = new MemoryStore(1 << 16, () -> 0);
    store.overwrite("generation", new byte[1], Shard.FOREVER).join();

    for (int i = 0; i < 3000; i++) {
      String key = String.valueOf(i % 1000);
      store.overwrite(key, new byte[100], 1000).join();
      store.get(key).join();
    }

    assertThat(store.get("generation").join()).isPresent();
  }
}
