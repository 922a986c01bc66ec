package dev.larder.store.chain;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;

/// A movable view of a long sequence, kept as a row of [Listpack]s. A root of zeros is an empty
/// chain.
///
///     0      8            16
///     | size | blockBytes | PackSlots |
///
/// A pack floats in its block, so adding or dropping an element at either end of the chain moves no
/// other.
public final class PackChain {
  public static final int PACK_BYTES = 8 << 10;

  private static final int SIZE = 0;
  private static final int BLOCK_BYTES = SIZE + Long.BYTES;
  private static final int SLOTS = BLOCK_BYTES + Long.BYTES;
  public static final int ROOT_BYTES = SLOTS + PackSlots.ROOT_BYTES;

  private static final double SLIGHT_WASTE = 0.02;
  private static final double MUCH_WASTE = 0.5;

  private final Allocator allocator;
  private final IntSupplier packLimit;
  private final PackSlots slots;
  private long root;
  private int indexInPack;

  public PackChain(Allocator allocator) {
    this(allocator, () -> PACK_BYTES);
  }

  /// @param packLimit the size up to which packs are filled, at most [#PACK_BYTES]
  public PackChain(Allocator allocator, IntSupplier packLimit) {
    this.allocator = allocator;
    this.packLimit = packLimit;
    slots = new PackSlots(allocator);
  }

  public PackChain moveTo(long newRoot) {
    root = newRoot;
    slots.moveTo(root + SLOTS);
    return this;
  }

  public long size() {
    return Memory.getLong(root + SIZE);
  }

  public long ownedBytes() {
    return Memory.getLong(root + BLOCK_BYTES) + slots.arrayBytes();
  }

  public int packLimit() {
    return packLimit.getAsInt();
  }

  public int packs() {
    return slots.length();
  }

  public long pack(int number) {
    return slots.pack(number);
  }

  /// The number of the pack that holds an element. [#indexInPack] then gives its place there.
  public int locate(long index) {
    int number = 0;
    long left = index;
    if (index < size() / 2) {
      for (long slot = slots.slot(0);
          left >= PackSlots.countAt(slot);
          slot += PackSlots.SLOT_BYTES) {
        left -= PackSlots.countAt(slot);
        number++;
      }
    } else {
      left -= size();
      number = packs();
      for (long slot = slots.slot(number); left < 0; number--) {
        slot -= PackSlots.SLOT_BYTES;
        left += PackSlots.countAt(slot);
      }
    }
    indexInPack = (int) left;
    return number;
  }

  public int indexInPack() {
    return indexInPack;
  }

  /// Fills an empty chain with copies of packs. If memory is refused, it frees what it had made.
  public void addPacks(int count, IntToLongFunction packs) {
    try {
      for (int i = 0; i < count; i++) {
        addPack(packs.applyAsLong(i));
      }
    } catch (MemoryRefusedException e) {
      release(count);
      throw e;
    }
  }

  /// Adds a copy of a pack, which is not empty and within the limit on a pack's size.
  public void addPack(long pack) {
    int bytes = Listpack.bytes(pack);
    int number = packs();
    open(number, bytes);
    Memory.copy(pack, pack(number), bytes);
    recount(number);
  }

  /// Inserts before the element at `index`, which may be [#size].
  public void insert(long index, Bytes text) {
    int bytes = Element.bytesFor(text);
    if (index == 0 || index == size()) {
      insertBetween(index == 0 ? 0 : packs(), text, bytes);
      return;
    }
    int number = locate(index);
    if (indexInPack == 0) {
      insertBetween(number, text, bytes);
    } else if (fits(number, bytes)) {
      makeRoom(number, bytes, false);
      Listpack.insert(pack(number), Listpack.seek(pack(number), indexInPack), text);
      recount(number);
    } else {
      // Halving leaves room for the next insertions too, but cannot make room for a large element.
      split(number, bytes > packLimit() / 4 ? indexInPack : slots.count(number) / 2);
      insert(index, text);
    }
  }

  public void set(long index, Bytes text) {
    int number = locate(index);
    long element = Listpack.seek(pack(number), indexInPack);
    long offset = element - pack(number);
    int growth = Element.bytesFor(text) - (int) (Element.next(element) - element);
    if (fits(number, Math.max(growth, 0))) {
      makeRoom(number, growth, false);
      Listpack.replace(pack(number), pack(number) + offset, text);
      return;
    }
    insert(index, text);
    number = locate(index + 1);
    Listpack.delete(pack(number), Listpack.seek(pack(number), indexInPack), 1);
    tidy(number, number + 1);
  }

  public void dropFirst(long count) {
    long left = count;
    while (left > 0 && left >= slots.count(0)) {
      left -= slots.count(0);
      free(0);
      slots.remove(0, 1);
    }
    if (left > 0) {
      slots.setOffset(0, Listpack.dropFirst(pack(0), (int) left) - slots.block(0));
      recount(0);
    }
  }

  public void dropLast(long count) {
    long left = count;
    while (left > 0 && left >= slots.count(packs() - 1)) {
      left -= slots.count(packs() - 1);
      free(packs() - 1);
      slots.remove(packs() - 1, 1);
    }
    if (left > 0) {
      Listpack.dropLast(pack(packs() - 1), (int) left);
      recount(packs() - 1);
    }
  }

  /// Catches up after elements were deleted straight from the packs numbered `from` to before `to`,
  /// and joins those that have become small.
  public void tidy(int from, int to) {
    int start = Math.max(from - 1, 0);
    int end = Math.min(to + 1, packs());
    int kept = start;
    for (int number = start; number < end; number++) {
      recount(number);
      if (slots.count(number) == 0 || (kept > start && tryAppend(kept - 1, number))) {
        free(number);
      } else {
        slots.copy(number, kept);
        trim(kept++, MUCH_WASTE);
      }
    }
    slots.remove(kept, end - kept);
  }

  /// Frees up to `mostPacks` packs, and tells whether that was all of the chain.
  public boolean release(int mostPacks) {
    for (int i = 0; i < mostPacks && packs() > 0; i++) {
      dropLast(slots.count(packs() - 1));
    }
    if (packs() == 0) {
      slots.freeArray();
    }
    return packs() == 0;
  }

  /// Offers the compactor the blocks of the packs numbered `from` to before `to`.
  public void relocate(int from, int to) {
    if (from == 0) {
      slots.relocate();
    }
    for (int number = from; number < Math.min(to, packs()); number++) {
      slots.setBlock(
          number,
          allocator.relocate(slots.block(number), slots.capacity(number)),
          slots.capacity(number));
    }
  }

  /// Inserts between the pack numbered `next` and the one before it.
  private void insertBetween(int next, Bytes text, int bytes) {
    if (next > 0 && fits(next - 1, bytes)) {
      append(next - 1, text, bytes);
    } else if (next < packs() && fits(next, bytes)) {
      prepend(next, text, bytes);
    } else {
      open(next, roomy(Listpack.EMPTY_BYTES + bytes));
      append(next, text, bytes);
      if (packs() > 1) {
        trim(next == 0 ? 1 : next - 1, SLIGHT_WASTE);
      }
    }
  }

  private void append(int number, Bytes text, int bytes) {
    makeRoom(number, bytes, false);
    long pack = pack(number);
    Listpack.seal(pack, Element.write(Listpack.end(pack), text), slots.count(number) + 1);
    recount(number);
  }

  private void prepend(int number, Bytes text, int bytes) {
    makeRoom(number, bytes, true);
    long end = Listpack.end(pack(number));
    slots.setOffset(number, slots.offset(number) - bytes);
    Element.write(Listpack.first(pack(number)), text);
    Listpack.seal(pack(number), end, slots.count(number) + 1);
    recount(number);
  }

  private void split(int number, int kept) {
    long at = Listpack.seek(pack(number), kept);
    long bytes = Listpack.end(pack(number)) - at;
    open(number + 1, Listpack.EMPTY_BYTES + (int) bytes);
    appendElements(number + 1, at, bytes, slots.count(number) - kept);
    Listpack.seal(pack(number), at, kept);
    recount(number);
    trim(number, SLIGHT_WASTE);
  }

  private boolean tryAppend(int number, int source) {
    int bytes = Listpack.bytes(pack(source)) - Listpack.EMPTY_BYTES;
    // Stopping short of a full pack keeps one edit from undoing the split of the last.
    if (!fits(number, bytes + packLimit() / 4)) {
      return false;
    }
    try {
      makeRoom(number, bytes, false);
    } catch (MemoryRefusedException e) {
      return false;
    }
    appendElements(number, Listpack.first(pack(source)), bytes, slots.count(source));
    return true;
  }

  private void appendElements(int number, long elements, long bytes, int count) {
    long end = Listpack.end(pack(number));
    Memory.copy(elements, end, bytes);
    Listpack.seal(pack(number), end + bytes, slots.count(number) + count);
    recount(number);
  }

  private boolean fits(int number, int bytes) {
    return bytes <= packLimit() - Listpack.bytes(pack(number));
  }

  private void makeRoom(int number, int bytes, boolean inFront) {
    int packBytes = Listpack.bytes(pack(number));
    int offset = slots.offset(number);
    if (bytes > (inFront ? offset : slots.capacity(number) - offset - packBytes)) {
      reshape(
          number,
          packBytes + bytes <= slots.capacity(number)
              ? slots.capacity(number)
              : roomy(packBytes + bytes),
          inFront);
    }
  }

  /// A capacity with room to grow, in proportion to the whole chain.
  private int roomy(int bytes) {
    long spare = Math.max(bytes / 4, Memory.getLong(root + BLOCK_BYTES) / 16);
    return bytes >= PACK_BYTES
        ? bytes
        : (int) Allocator.blockBytes(Math.min(bytes + spare, PACK_BYTES));
  }

  /// Gives back a block's spare room, if that is more than this share of it.
  private void trim(int number, double waste) {
    int needed = (int) Allocator.blockBytes(Listpack.bytes(pack(number)));
    if (slots.capacity(number) - needed > slots.capacity(number) * waste) {
      try {
        reshape(number, needed, false);
      } catch (MemoryRefusedException e) {
        // The larger block serves as well.
      }
    }
  }

  /// Moves a pack to one end of a block of `capacity`, which is its own if that has this size.
  private void reshape(int number, int capacity, boolean roomInFront) {
    int bytes = Listpack.bytes(pack(number));
    boolean moving = capacity != slots.capacity(number);
    long block = moving ? allocate(capacity) : slots.block(number);
    int offset = roomInFront ? capacity - bytes : 0;
    Memory.move(pack(number), block + offset, bytes);
    if (moving) {
      freeBlock(number);
    }
    slots.setBlock(number, block, capacity);
    slots.setOffset(number, offset);
  }

  /// Inserts an empty pack.
  private void open(int number, int capacity) {
    slots.reserve(number);
    long block = allocate(capacity);
    slots.insert(number);
    slots.setBlock(number, block, capacity);
    slots.setOffset(number, 0);
    slots.setCount(number, 0);
    Listpack.create(pack(number));
  }

  private void recount(int number) {
    int count = Listpack.count(pack(number));
    add(SIZE, count - slots.count(number));
    slots.setCount(number, count);
  }

  private void free(int number) {
    add(SIZE, -slots.count(number));
    freeBlock(number);
  }

  private long allocate(int capacity) {
    long block = allocator.allocate(capacity);
    add(BLOCK_BYTES, Allocator.blockBytes(capacity));
    return block;
  }

  private void freeBlock(int number) {
    add(BLOCK_BYTES, -Allocator.blockBytes(slots.capacity(number)));
    allocator.free(slots.block(number), slots.capacity(number));
  }

  private void add(int field, long change) {
    Memory.putLong(root + field, Memory.getLong(root + field) + change);
  }
}
