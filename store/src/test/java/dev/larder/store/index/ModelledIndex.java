package dev.larder.store.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/// A [HashIndex] beside a plain map of what it should hold. A member is its due time and its key.
final class ModelledIndex implements AutoCloseable {
  final Allocator allocator = new Allocator();
  final Map<String, Long> model = new HashMap<>();
  final HashIndex index;

  private final NativeBuffer root = new NativeBuffer();
  private final NativeBuffer scratch = new NativeBuffer();
  private final Hasher hasher;

  ModelledIndex(RandomGenerator random) {
    hasher = new Hasher(random);
    Memory.fill(root.extend(HashIndex.ROOT_BYTES), HashIndex.ROOT_BYTES, 0);
    index =
        new HashIndex(new IndexContext(allocator, hasher, Long.BYTES, Memory::getLong))
            .moveTo(root.address());
  }

  void put(String name, long dueAt) {
    long slot = find(name);
    Bytes key = scratch.bytes();
    if (slot != HashIndex.ABSENT) {
      Memory.putLong(HashIndex.memberAt(slot), dueAt);
      index.replace(slot, hasher.hash(key), HashIndex.memberAt(slot), dueAt);
    } else {
      long member = allocator.allocate(Long.BYTES + KeyRecord.bytesFor(key.length()));
      Memory.putLong(member, dueAt);
      KeyRecord.write(member + Long.BYTES, key);
      try {
        index.insert(hasher.hash(key), member, dueAt);
      } catch (MemoryRefusedException e) {
        allocator.free(member, bytesOf(member));
        throw e;
      }
    }
    model.put(name, dueAt);
  }

  void remove(String name) {
    long slot = find(name);
    if (slot != HashIndex.ABSENT) {
      long member = HashIndex.memberAt(slot);
      index.remove(slot, hasher.hash(scratch.bytes()));
      allocator.free(member, bytesOf(member));
      model.remove(name);
    }
  }

  long find(String name) {
    Bytes key = scratch.clear().append(name.getBytes(UTF_8)).bytes();
    long slot = index.find(hasher.hash(key), key);
    assertThat(slot != HashIndex.ABSENT).as(name).isEqualTo(model.containsKey(name));
    return slot;
  }

  void compact() {
    allocator.startCompaction();
    long cursor = IndexWalker.START;
    do {
      cursor =
          index.walker().relocate(cursor, member -> allocator.relocate(member, bytesOf(member)));
    } while (cursor != IndexWalker.START);
    allocator.finishCompaction();
  }

  static List<String> names(LongList members) {
    return IntStream.range(0, members.size()).mapToObj(i -> name(members.get(i))).toList();
  }

  static String name(long member) {
    return KeyRecord.read(member + Long.BYTES, new Bytes()).text();
  }

  @Override
  public void close() {
    var members = new LongList();
    long cursor = IndexWalker.START;
    do {
      cursor = index.walker().dismantle(cursor, members);
    } while (cursor != IndexWalker.START);
    assertThat(new HashSet<>(names(members)).equals(model.keySet())).isTrue();
    for (int i = 0; i < members.size(); i++) {
      allocator.free(members.get(i), bytesOf(members.get(i)));
    }
    root.close();
    scratch.close();
    allocator.close();
  }

  private static long bytesOf(long member) {
    return KeyRecord.end(member + Long.BYTES) - member;
  }
}
