package dev.larder.store.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankedTreeTest {
  private static final int ITEM_BYTES = 16;

  /// An item's content: its key, and what orders it among those with the same key.
  private record Id(long key, long tie) implements Comparable<Id> {
    static Id of(long item) {
      return new Id(Memory.getLong(item), Memory.getLong(item + Long.BYTES));
    }

    long writeTo(long item) {
      Memory.putLong(item, key);
      Memory.putLong(item + Long.BYTES, tie);
      return item;
    }

    boolean follows(long item) {
      return of(item).tie < tie;
    }

    @Override
    public int compareTo(Id other) {
      return key != other.key ? Long.compare(key, other.key) : Long.compare(tie, other.tie);
    }
  }

  private final Allocator allocator = new Allocator();
  private final long root = allocator.allocate(RankedTree.ROOT_BYTES);
  private final RankedTree tree = new RankedTree(allocator, Memory::getLong).moveTo(root);
  private final TreeCursor cursor = tree.newCursor();
  private final TreeCursor target = tree.newCursor();
  private final List<Id> model = new ArrayList<>();

  @BeforeEach
  void startEmpty() {
    Memory.fill(root, RankedTree.ROOT_BYTES, 0);
  }

  @AfterEach
  void dismantlingFreesEverything() {
    var items = new LongList();
    while (tree.size() > 0) {
      tree.dismantle(items.clear());
      free(items);
    }
    allocator.free(root, RankedTree.ROOT_BYTES);
    allocator.close();
  }

  @ParameterizedTest(name = "seed {0}, {1} keys")
  @CsvSource({"1, 1", "2, 50", "3, 1000000"})
  void agreesWithAListWhileItGrowsShrinksAndMovesAndMemoryIsRefused(long seed, int keys) {
    var random = new SplittableRandom(seed);
    int refusals = 0;
    for (int step = 0; step < 40_000; step++) {
      var id = new Id(random.nextInt(keys) - keys / 2, random.nextLong());
      boolean growing = step / 10_000 % 2 == 0;
      allocator.refuseBeyond(
          step % 3 == 0 ? allocator.usedBytes() + random.nextInt(2_600) : Long.MAX_VALUE);
      try {
        if (model.isEmpty() || random.nextInt(100) < (growing ? 80 : 5)) {
          insert(id);
        } else if (random.nextInt(3) == 0) {
          move(random.nextInt(model.size()), id);
        } else {
          remove(
              random.nextInt(model.size()),
              growing || step % 100 != 0 ? 1 : random.nextInt(1, 100));
        }
      } catch (MemoryRefusedException e) {
        refusals++;
      }
      if (step % 1_000 == 0) {
        allocator.refuseBeyond(Long.MAX_VALUE);
        compact();
        assertAgreement();
        assertThat(tree.overheadBytes()).isLessThan(32L * model.size() + 4 * Node.BRANCH_BYTES);
      }
    }
    assertThat(refusals).isPositive();
  }

  @ParameterizedTest(name = "step {0}")
  @ValueSource(ints = {1, -1})
  void growthAtOneEndLeavesNodesNearlyFull(int step) {
    for (int i = 0; i < 10_000; i++) {
      insert(new Id((long) i * step, 0));
    }
    assertAgreement();
    assertThat(tree.overheadBytes()).isLessThan(93_000);
    while (!model.isEmpty()) {
      remove(step > 0 ? 0 : model.size() - 1, 1);
    }
    assertThat(allocator.usedBytes()).isEqualTo(RankedTree.ROOT_BYTES);
  }

  @Test
  void compactionGivesBackSparsePages() {
    for (int i = 0; i < 30_000; i++) {
      insert(new Id(i, 0));
    }
    for (int rank = 29_000; rank >= 0; rank -= 1_000) {
      remove(rank, 950);
    }
    long before = allocator.activeBytes();
    for (int pass = 0; pass < 4; pass++) {
      compact();
    }
    assertThat(allocator.activeBytes()).isLessThan(before / 2);
    assertAgreement();
  }

  private void insert(Id id) {
    int rank = -1 - Collections.binarySearch(model, id);
    long item = id.writeTo(allocator.allocate(ITEM_BYTES));
    try {
      if (model.isEmpty()) {
        tree.append(item);
      } else {
        assertThat(cursor.seek(id.key, id::follows).rank()).isEqualTo(rank);
        tree.insert(cursor, item);
      }
    } catch (MemoryRefusedException e) {
      allocator.free(item, ITEM_BYTES);
      throw e;
    }
    model.add(rank, id);
  }

  private void move(int rank, Id id) {
    long item = cursor.seekRank(rank).item();
    assertThat(cursor.seekItem(item, Id.of(item)::follows).rank()).isEqualTo(rank);
    tree.prepareMove(cursor, target.seek(other -> Id.of(other).compareTo(id) < 0));
    id.writeTo(item);
    tree.move(cursor, target);
    model.remove(rank);
    model.add(-1 - Collections.binarySearch(model, id), id);
  }

  private void remove(int rank, int most) {
    var removed = new LongList();
    while (removed.size() < most && rank < tree.size()) {
      tree.removeSome(cursor.seekRank(rank), most - removed.size(), removed);
    }
    for (int i = 0; i < removed.size(); i++) {
      assertThat(Id.of(removed.get(i))).isEqualTo(model.remove(rank));
    }
    free(removed);
  }

  private void compact() {
    allocator.startCompaction();
    long rank = 0;
    do {
      rank = tree.relocate(rank, item -> allocator.relocate(item, ITEM_BYTES));
    } while (rank != 0);
    allocator.finishCompaction();
  }

  private void assertAgreement() {
    assertThat(tree.size()).isEqualTo(model.size());
    assertThat(allocator.usedBytes())
        .isEqualTo(RankedTree.ROOT_BYTES + tree.overheadBytes() + tree.size() * ITEM_BYTES);
    if (model.isEmpty()) {
      return;
    }
    var forwards = new ArrayList<Id>();
    for (cursor.seekRank(0); !cursor.isAtEnd(); cursor.next()) {
      forwards.add(Id.of(cursor.item()));
    }
    var backwards = new ArrayList<Id>();
    while (cursor.previous()) {
      backwards.add(Id.of(cursor.item()));
    }
    assertThat(forwards).isEqualTo(model).isEqualTo(backwards.reversed());
  }

  private void free(LongList items) {
    for (int i = 0; i < items.size(); i++) {
      allocator.free(items.get(i), ITEM_BYTES);
    }
  }
}
