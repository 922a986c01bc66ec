package dev.larder.engine.collection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import dev.larder.store.Allocator;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/// Runs commands on an engine whose memory is scarce, and keeps moving.
public final class Churn {
  private final TestEngine larder;
  private final RandomGenerator random;
  private final Allocator allocator;
  private int refusals;

  public Churn(TestEngine larder, RandomGenerator random) {
    this.larder = larder;
    this.random = random;
    allocator = larder.engine.keyspace().allocator();
  }

  /// The reply to a command, or nothing if it was refused memory, as it sometimes is.
  public Optional<Reply> attempt(String line) {
    if (random.nextInt(4) == 0) {
      allocator.refuseBeyond(larder.usedBytes() + random.nextInt(1 << random.nextInt(12)));
    }
    Reply reply = larder.reply(line);
    allocator.refuseBeyond(Long.MAX_VALUE);
    if (reply.isError()) {
      assertThat(reply.toString()).as(line).startsWith("-OOM");
      refusals++;
      return Optional.empty();
    }
    return Optional.of(reply);
  }

  public int refusals() {
    return refusals;
  }

  /// Leaves sparse slabs of a size that pages have, and starts to compact them.
  public void fragment() {
    int bytes = 64 * random.nextInt(2, 12);
    long[] blocks =
        LongStream.range(0, (400 << 10) / bytes).map(_ -> allocator.allocate(bytes)).toArray();
    for (int i = 0; i < blocks.length; i++) {
      if (i % 3 != 0) {
        allocator.free(blocks[i], bytes);
      }
    }
    larder.engine.compactor().purge();
    for (int i = 0; i < blocks.length; i += 3) {
      allocator.free(blocks[i], bytes);
    }
  }

  /// Integers of every width, short text and, when `mayBeLong`, some that no listpack holds.
  public static String word(int number, boolean mayBeLong) {
    return switch (number % 4) {
      case 0 -> Long.toString((long) number * number * number * number * number);
      case 1 -> Integer.toString(-number);
      case 2 -> "w" + number;
      default -> "w".repeat(mayBeLong ? number % 200 : 1) + number;
    };
  }

  public static List<String> texts(Reply array) {
    return array.asList().stream().map(Reply::asText).toList();
  }
}
