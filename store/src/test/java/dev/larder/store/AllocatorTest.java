package dev.larder.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocatorTest {
  private record Block(long address, int bytes, byte mark) {}

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void blocksKeepTheirContentThroughChurnAndCompaction(long seed) {
    var random = new SplittableRandom(seed);
    var blocks = new ArrayList<Block>();
    try (var allocator = new Allocator()) {
      for (int step = 0; step < 20_000; step++) {
        if (blocks.isEmpty() || random.nextInt(100) < (step / 5_000 % 2 == 0 ? 80 : 25)) {
          blocks.add(allocate(allocator, randomSize(random), (byte) step));
        } else {
          Collections.swap(blocks, random.nextInt(blocks.size()), blocks.size() - 1);
          free(allocator, blocks.removeLast());
        }
        switch (step % 1_000) {
          case 0 -> allocator.startCompaction();
          case 300 -> relocateAll(allocator, blocks);
          case 600 -> allocator.finishCompaction();
          case 900 -> allocator.discardIdle(1 << 20);
          default -> {}
        }
      }
      assertThat(allocator.usedBytes())
          .isEqualTo(blocks.stream().mapToLong(b -> Allocator.blockBytes(b.bytes)).sum());
      blocks.forEach(block -> free(allocator, block));
      assertThat(allocator.activeBytes()).isZero();
      allocator.discardIdle(1L << 32);
      allocator.discardIdle(1L << 32);
      assertThat(allocator.idleBytes()).isZero();
    }
  }

  @Test
  void compactionEmptiesSparseSlabs() {
    var random = new SplittableRandom(1);
    try (var allocator = new Allocator()) {
      var blocks = new ArrayList<Block>();
      for (int i = 0; i < 20_000; i++) {
        blocks.add(allocate(allocator, 200, (byte) i));
      }
      Collections.shuffle(blocks, random);
      while (blocks.size() > 2_000) {
        free(allocator, blocks.removeLast());
      }
      assertThat(allocator.activeBytes()).isGreaterThan(9 * allocator.usedBytes());
      for (int pass = 0; pass < 8; pass++) {
        allocator.startCompaction();
        relocateAll(allocator, blocks);
        allocator.finishCompaction();
      }
      assertThat(allocator.activeBytes()).isLessThan(allocator.usedBytes() + Slab.BYTES);
      blocks.forEach(block -> free(allocator, block));
    }
  }

  @Test
  void blockSizesAreTightAndKeepCacheLinesAligned() {
    for (int bytes = 1; bytes <= BlockSizes.LARGEST; bytes++) {
      long block = Allocator.blockBytes(bytes);
      assertThat(block).isBetween((long) bytes, bytes + Math.max(7, bytes * 15L / 100));
      assertThat(Allocator.blockBytes(block)).isEqualTo(block);
      assertThat(block % (bytes % 64 == 0 ? 64 : 8)).isZero();
    }
  }

  @Test
  void checkedModeCatchesStrayAccessesAndLeaks() {
    var allocator = new Allocator();
    long block = allocator.allocate(16);
    assertThatThrownBy(() -> Memory.getLong(block + 9))
        .hasMessageContaining("outside every live block");
    allocator.free(block, 16);
    assertThatThrownBy(() -> Memory.getByte(block))
        .hasMessageContaining("outside every live block");
    assertThatThrownBy(() -> allocator.free(block, 16)).isInstanceOf(AssertionError.class);
    long leaked = allocator.allocate(16);
    assertThatThrownBy(allocator::close).hasMessage("16 bytes leaked");
    Memory.conceal(leaked, 16);
  }

  @Test
  void aRequestThatTheSystemRefusesChangesNothing() {
    try (var allocator = new Allocator()) {
      assertThatThrownBy(() -> allocator.allocate(1L << 60))
          .isInstanceOf(MemoryRefusedException.class);
      assertThat(allocator.activeBytes()).isZero();
    }
  }

  private static int randomSize(SplittableRandom random) {
    int kind = random.nextInt(1_000);
    return 1
        + random.nextInt(kind < 700 ? 100 : kind < 950 ? 20_000 : kind < 999 ? 200_000 : 12 << 20);
  }

  private static Block allocate(Allocator allocator, int bytes, byte mark) {
    long address = allocator.allocate(bytes);
    Memory.putByte(address, mark);
    Memory.putByte(address + bytes - 1, mark);
    return new Block(address, bytes, mark);
  }

  private static void free(Allocator allocator, Block block) {
    assertThat(Memory.getByte(block.address)).isEqualTo(block.mark);
    assertThat(Memory.getByte(block.address + block.bytes - 1)).isEqualTo(block.mark);
    allocator.free(block.address, block.bytes);
  }

  private static void relocateAll(Allocator allocator, List<Block> blocks) {
    blocks.replaceAll(b -> new Block(allocator.relocate(b.address, b.bytes), b.bytes, b.mark));
  }
}
