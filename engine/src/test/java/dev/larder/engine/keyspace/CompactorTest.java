package dev.larder.engine.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.store.Allocator;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CompactorTest {
  @Test
  void memoryGoesBackToTheSystemAfterDeletesAndAFlush() {
    try (var larder = new TestEngine()) {
      Allocator allocator = larder.engine.keyspace().allocator();
      String value = "v".repeat(2_000);
      IntStream.range(0, 5_000).forEach(i -> larder.run("SET k" + i + " " + value + i));
      IntStream.range(0, 5_000).filter(i -> i % 10 != 0).forEach(i -> larder.run("DEL k" + i));
      assertThat(allocator.reclaimableBytes()).isGreaterThan(8 << 20);
      larder.settle();
      assertThat(allocator.reclaimableBytes()).isLessThan(4 << 20);
      assertThat(larder.reply("GET k4990").asText()).isEqualTo(value + 4990);

      larder.run("FLUSHALL ASYNC");
      assertThat(larder.engine.keyspace().reclaimer().pendingEntries()).isEqualTo(500);
      larder.settle();
      larder.advance(1_000);
      larder.settle();
      assertThat(larder.usedBytes()).isLessThan(1_000);
      assertThat(allocator.idleBytes()).isZero();
    }
  }

  @Test
  void aPassThatDidNotHelpHoldsUpNoneForNewGaps() {
    try (var larder = new TestEngine()) {
      var allocator = larder.engine.keyspace().allocator();
      // No pass reaches these.
      long[] strays = LongStream.generate(() -> allocator.allocate(8_000)).limit(1_200).toArray();
      IntStream.range(0, 600).forEach(i -> allocator.free(strays[2 * i], 8_000));
      larder.settle();
      assertThat(larder.engine.compactor().passes()).isEqualTo(1);
      long stuckBytes = allocator.reclaimableBytes();

      larder.run("SET k " + "v".repeat(2_000));
      IntStream.range(0, 5_000).forEach(i -> larder.run("COPY k k" + i));
      IntStream.range(0, 5_000).filter(i -> i % 10 != 0).forEach(i -> larder.run("DEL k" + i));
      larder.settle();

      assertThat(allocator.reclaimableBytes() - stuckBytes).isLessThan(4 << 20);
      IntStream.range(0, 600).forEach(i -> allocator.free(strays[2 * i + 1], 8_000));
    }
  }

  @Test
  void aValueIsNotGivenTheCursorOfAnotherType() {
    try (var larder = new TestEngine()) {
      Keyspace keyspace = larder.engine.keyspace();
      ValueType sets = keyspace.typeOf(largeSet(larder));
      // Half way through a set of millions.
      InvocationHandler huge =
          (_, method, arguments) ->
              method.getName().equals("relocate") ? 1L << 31 : method.invoke(sets, arguments);
      keyspace.register(
          (ValueType)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(), new Class<?>[] {ValueType.class}, huge));
      var relocation = new Relocation(keyspace);
      assertThat(relocation.advance(100)).isTrue();

      larder.run("RPUSH list " + "v".repeat(10_000));
      larder.run("RENAME list k");
      assertThat(relocation.advance(100)).isFalse();
    }
  }

  private static long largeSet(TestEngine larder) {
    larder.run("SADD k " + "m".repeat(100));
    return larder.engine.keyspace().peek(new KeyName(0, Key.UNHASHED, "k"));
  }
}
