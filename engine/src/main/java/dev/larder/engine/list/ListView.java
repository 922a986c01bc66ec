package dev.larder.engine.list;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import dev.larder.store.chain.PackChain;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import dev.larder.store.packed.Needle;
import java.util.function.IntFunction;

/// A movable view of one list. An edit that is refused memory leaves the list as it was.
public final class ListView {
  private final PackChain chain;
  private final ListCursor cursor = new ListCursor();
  private final Cell cell = new Cell();
  private long value;
  private boolean chained;

  public ListView(Allocator allocator) {
    this(new PackChain(allocator));
  }

  ListView(PackChain chain) {
    this.chain = chain;
  }

  /// Views a list only to read it.
  public ListView moveTo(long entry) {
    cell.moveTo(entry);
    noteForm();
    return this;
  }

  /// Views a key's list for a client that reads it, and tells whether there is one.
  public boolean read(Values values, Key key) {
    return open(values, key, values.read(key, TypeCode.LIST));
  }

  /// Views a key's list in order to change it, and tells whether there is one.
  public boolean findToChange(Values values, Key key) {
    return open(values, key, values.findToChange(key, TypeCode.LIST));
  }

  /// Gives a key an empty list, with room for elements of `expectedBytes`. Add one, or
  /// [#abandonIfEmpty].
  public void create(Values values, Key key, long expectedBytes) {
    long bytes = Listpack.EMPTY_BYTES + expectedBytes;
    open(
        values,
        key,
        values.create(
            key, TypeCode.LIST, bytes > PackChain.PACK_BYTES ? PackChain.ROOT_BYTES : (int) bytes));
    Listpack.create(value);
  }

  /// Gives a key a list of one or more elements. If memory is refused, the key keeps what it held.
  public void replace(Values values, Key key, int count, IntFunction<Bytes> elements) {
    try (var root = new NativeBuffer()) {
      chain.moveTo(root.extendWithZeros(PackChain.ROOT_BYTES));
      long created;
      try {
        for (int i = 0; i < count; i++) {
          chain.insert(i, elements.apply(i));
        }
        created = values.create(key, TypeCode.LIST, PackChain.ROOT_BYTES);
      } catch (MemoryRefusedException e) {
        chain.release(chain.packs());
        throw e;
      }
      Memory.copy(root.address(), Entry.valueAddress(created), PackChain.ROOT_BYTES);
      values.setOwnsBlocks(created, true);
      open(values, key, created);
    }
    shrink();
  }

  public void abandonIfEmpty() {
    if (size() == 0) {
      cell.values().abandon(cell.key());
    }
  }

  public long size() {
    return chained ? chain.size() : Listpack.count(value);
  }

  /// The number of listpacks that hold the elements.
  public int packs() {
    return chained ? chain.packs() : 1;
  }

  public long pack(int number) {
    return chained ? chain.pack(number) : value;
  }

  /// A cursor that starts at the element at `index`, and goes away from the end `from`.
  public ListCursor cursor(long index, End from) {
    return chained
        ? cursor.moveTo(chain, index, from == End.RIGHT)
        : cursor.moveTo(value, (int) index, from == End.RIGHT);
  }

  /// A cursor that starts at one end.
  public ListCursor cursor(End from) {
    return cursor(from == End.LEFT ? 0 : size() - 1, from);
  }

  public void push(End end, Bytes text) {
    insert(end == End.LEFT ? 0 : size(), text);
  }

  /// Adds the elements of a pack that is not empty, and within [PackChain#PACK_BYTES].
  void appendPack(long pack) {
    if (!chained && size() == 0) {
      resize(Listpack.bytes(pack));
      Memory.copy(pack, value, Listpack.bytes(pack));
      return;
    }
    if (!chained) {
      toChain();
    }
    chain.addPack(pack);
  }

  void insert(long index, Bytes text) {
    if (!chained && makeRoom(Element.bytesFor(text))) {
      Listpack.insert(value, Listpack.seek(value, (int) index), text);
    } else {
      chain.insert(index, text);
    }
  }

  void set(long index, Bytes text) {
    if (!chained) {
      long offset = Listpack.seek(value, (int) index) - value;
      if (makeRoom(Element.bytesFor(text) - (Element.next(value + offset) - value - offset))) {
        Listpack.replace(value, value + offset, text);
        shrink();
        return;
      }
    }
    chain.set(index, text);
    shrink();
  }

  void drop(End end, long count) {
    if (chained && end == End.LEFT) {
      chain.dropFirst(count);
    } else if (chained) {
      chain.dropLast(count);
    } else if (end == End.LEFT) {
      Listpack.delete(value, Listpack.first(value), (int) count);
    } else {
      Listpack.dropLast(value, (int) count);
    }
    shrink();
  }

  /// Deletes up to `most` matching elements, those nearest to `from` first, and returns how many.
  long deleteMatches(Needle needle, long most, End from) {
    boolean fromEnd = from == End.RIGHT;
    int packs = packs();
    int firstChanged = packs;
    int lastChanged = -1;
    long deleted = 0;
    for (int i = 0; i < packs && deleted < most; i++) {
      int number = fromEnd ? packs - 1 - i : i;
      int matches = Listpack.deleteMatches(pack(number), needle, most - deleted, fromEnd);
      if (matches > 0) {
        deleted += matches;
        firstChanged = Math.min(firstChanged, number);
        lastChanged = Math.max(lastChanged, number);
      }
    }
    if (deleted > 0) {
      if (chained) {
        chain.tidy(firstChanged, lastChanged + 1);
      }
      shrink();
    }
    return deleted;
  }

  /// Reports a change, and removes the key if that left the list empty.
  void changed(Event event) {
    cell.finish(true, event, size() == 0);
  }

  /// Grows the pack in the entry, or turns it into a chain and returns false.
  private boolean makeRoom(long bytes) {
    long needed = Listpack.bytes(value) + bytes;
    if (needed > chain.packLimit()) {
      toChain();
      return false;
    }
    if (needed > Entry.valueBytes(cell.entry())) {
      resize(needed);
    }
    return true;
  }

  private void shrink() {
    if (size() == 0) {
      return;
    }
    int bytes = Listpack.bytes(pack(0));
    if (!chained) {
      resize(bytes);
    } else if (chain.packs() == 1 && bytes <= chain.packLimit() / 2) {
      toPack(bytes);
    }
  }

  private void toChain() {
    try (var root = new NativeBuffer()) {
      root.extendWithZeros(PackChain.ROOT_BYTES);
      resize(Math.max(Entry.valueBytes(cell.entry()), PackChain.ROOT_BYTES));
      chain.moveTo(root.address()).addPacks(Listpack.count(value) == 0 ? 0 : 1, _ -> value);
      Memory.copy(root.address(), value, PackChain.ROOT_BYTES);
    }
    cell.values().setOwnsBlocks(cell.entry(), true);
    resize(PackChain.ROOT_BYTES);
  }

  private void toPack(int bytes) {
    try (var pack = new NativeBuffer()) {
      pack.append(chain.pack(0), bytes);
      resize(Math.max(bytes, PackChain.ROOT_BYTES));
      chain.release(1);
      Memory.copy(pack.address(), value, bytes);
    } catch (MemoryRefusedException e) {
      // The chain serves as well.
      return;
    }
    cell.values().setOwnsBlocks(cell.entry(), false);
    noteForm();
  }

  private void resize(long valueBytes) {
    cell.resize(valueBytes);
    noteForm();
  }

  private boolean open(Values values, Key key, long entry) {
    if (entry != Entry.ABSENT) {
      cell.moveTo(values, key, entry);
      noteForm();
    }
    return entry != Entry.ABSENT;
  }

  private void noteForm() {
    value = cell.address();
    chained = Entry.ownsBlocks(cell.entry());
    chain.moveTo(value);
  }
}
