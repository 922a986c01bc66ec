package dev.larder.engine.set;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.collection.Members;
import dev.larder.engine.collection.Spelling;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.IntSet;
import dev.larder.store.packed.Listpack;
import dev.larder.store.table.PackedTable;
import dev.larder.store.table.Pair;
import java.util.random.RandomGenerator;

/// A movable view of a set: a byte that names its form, and then an [IntSet], a [Listpack] or the
/// root of a [PackedTable] whose values are empty. A set only ever moves on to a later form.
///
/// A member's handle is its index, its element or its pair. All views share the space for a
/// [#name].
public abstract sealed class SetView implements Members permits StoredSet, DraftSet {
  static final byte INTEGERS = 0;
  static final byte PACKED = 1;
  static final byte TABLE = 2;
  static final int BODY = 1;
  static final int EMPTY_BYTES = BODY + IntSet.EMPTY_BYTES;

  private static final Bytes NO_VALUE = new Bytes();

  private final Workshop workshop;
  private final EngineSettings settings;
  private final Bytes view = new Bytes();

  SetView(Workshop workshop) {
    this.workshop = workshop;
    settings = workshop.settings;
  }

  abstract long address();

  /// Cuts or extends the set's bytes, keeping their start. Cutting cannot fail.
  abstract void resize(long bytes);

  abstract void becameTable();

  @Override
  public final long size() {
    return switch (form()) {
      case INTEGERS -> IntSet.count(body());
      case PACKED -> Listpack.count(body());
      default -> table().size();
    };
  }

  @Override
  public final boolean isPacked() {
    return form() == PACKED;
  }

  @Override
  public final long scan(long cursor, long wanted, LongList members) {
    long body = body();
    switch (form()) {
      case INTEGERS -> {
        for (int i = 0, count = IntSet.count(body); i < count; i++) {
          members.add(i);
        }
      }
      case PACKED -> Listpack.collect(body, 1, members);
      default -> {
        return table().walker().scan(cursor, wanted, members);
      }
    }
    return START;
  }

  @Override
  public final long random(RandomGenerator random) {
    return switch (form()) {
      case INTEGERS -> random.nextInt(IntSet.count(body()));
      case PACKED -> Listpack.seek(body(), random.nextInt(Listpack.count(body())));
      default -> table().walker().randomPair(random);
    };
  }

  @Override
  public final Bytes name(long member) {
    return name(member, workshop.names);
  }

  public final boolean contains(Bytes member) {
    return switch (form()) {
      case INTEGERS -> indexOf(member) >= 0;
      case PACKED -> elementOf(member) != Listpack.NONE;
      default -> table().find(member) != PackedTable.ABSENT;
    };
  }

  /// Keeps those of another set's members that this one has or, unless `shared`, lacks.
  final void sift(SetView other, LongList members, boolean shared) {
    if (form() == TABLE && other.form() == TABLE) {
      table().sift(members, shared);
    } else if (form() == INTEGERS && other.form() == INTEGERS) {
      members.retain(
          index -> IntSet.search(body(), IntSet.get(other.body(), (int) index)) >= 0 == shared);
    } else {
      members.retain(member -> contains(other.name(member)) == shared);
    }
  }

  /// Tells whether the member is new. It must not lie in this set.
  public final boolean add(Bytes member) {
    if (form() == INTEGERS) {
      long value = Decimal.parse(member);
      if (Decimal.isValid(value, member)) {
        return addInteger(value, member);
      }
      if (suitsListpack(member) && longestInteger() <= settings.setMaxListpackValue) {
        becomeListpack();
      } else {
        becomeTable();
      }
    }
    return form() == PACKED ? addElement(member) : table().put(member, NO_VALUE);
  }

  /// Tells whether the member was there. It may be a [#name] from this set.
  public final boolean remove(Bytes member) {
    if (form() == TABLE) {
      return table().remove(member);
    }
    long before = bytes();
    if (form() == INTEGERS) {
      int index = indexOf(member);
      if (index >= 0) {
        IntSet.delete(body(), index);
      }
    } else {
      long element = elementOf(member);
      if (element != Listpack.NONE) {
        Listpack.delete(body(), element, 1);
      }
    }
    boolean removed = bytes() < before;
    if (removed) {
      resize(bytes());
    }
    return removed;
  }

  /// Takes the large form now if `count` members are about to be added, and call for it anyway.
  public final void expect(long count) {
    if (form() != TABLE
        && count
            > (form() == INTEGERS
                ? settings.setMaxIntsetEntries
                : settings.setMaxListpackEntries)) {
      becomeTable();
    }
  }

  /// Whether a set of so many members is a table, whatever they are.
  final boolean callsForTable(long members) {
    return members > Math.max(settings.setMaxIntsetEntries, settings.setMaxListpackEntries);
  }

  final byte form() {
    return Memory.getByte(address());
  }

  final long bytes() {
    return BODY
        + switch (form()) {
          case INTEGERS -> IntSet.bytes(body());
          case PACKED -> Listpack.bytes(body());
          default -> PackedTable.ROOT_BYTES;
        };
  }

  /// Writes an empty set over [#EMPTY_BYTES] or more.
  final void format(byte form) {
    Memory.putByte(address(), form);
    if (form == INTEGERS) {
      IntSet.create(body());
    } else {
      Listpack.create(body());
    }
  }

  final PackedTable table() {
    return workshop.table.moveTo(body());
  }

  final void becomeTable() {
    long root = workshop.nextForm.clear().extendWithZeros(PackedTable.ROOT_BYTES);
    LongList members = collectAll(new LongList());
    PackedTable table = workshop.table.moveTo(root);
    try {
      for (int i = 0; i < members.size(); i++) {
        table.put(name(members.get(i), workshop.movedNames), NO_VALUE);
      }
      adoptNextForm(TABLE);
    } catch (MemoryRefusedException e) {
      table.walker().releaseAll();
      throw e;
    }
    becameTable();
  }

  private void becomeListpack() {
    int count = IntSet.count(body());
    long pack =
        workshop
            .nextForm
            .clear()
            .extend(Listpack.EMPTY_BYTES + (long) count * Element.MAX_OVERHEAD_BYTES);
    long end = Listpack.first(pack);
    for (int i = 0; i < count; i++) {
      end = Element.write(end, IntSet.get(body(), i));
    }
    Listpack.seal(pack, end, count);
    workshop.nextForm.truncate(Listpack.bytes(pack));
    adoptNextForm(PACKED);
  }

  private void adoptNextForm(byte form) {
    resize(BODY + workshop.nextForm.size());
    Memory.putByte(address(), form);
    Memory.copy(workshop.nextForm.address(), body(), workshop.nextForm.size());
  }

  private boolean addInteger(long value, Bytes member) {
    int index = IntSet.search(body(), value);
    if (index >= 0) {
      return false;
    }
    long bytes = IntSet.bytesWith(body(), value);
    if (size() >= settings.setMaxIntsetEntries || bytes > Cell.MOST_PACKED_BYTES) {
      becomeTable();
      return add(member);
    }
    resize(BODY + bytes);
    IntSet.insert(body(), ~index, value);
    return true;
  }

  private boolean addElement(Bytes member) {
    if (elementOf(member) != Listpack.NONE) {
      return false;
    }
    if (!suitsListpack(member)) {
      becomeTable();
      return add(member);
    }
    resize(bytes() + Element.bytesFor(member));
    Listpack.insert(body(), Listpack.end(body()), member);
    return true;
  }

  private boolean suitsListpack(Bytes newMember) {
    return size() < settings.setMaxListpackEntries
        && newMember.length() <= settings.setMaxListpackValue
        && bytes() + newMember.length() <= Cell.MOST_PACKED_BYTES;
  }

  private int longestInteger() {
    int count = IntSet.count(body());
    return count == 0
        ? 0
        : Math.max(
            Decimal.length(IntSet.get(body(), 0)), Decimal.length(IntSet.get(body(), count - 1)));
  }

  private Bytes name(long member, Spelling spelling) {
    return switch (form()) {
      case INTEGERS -> spelling.ofInteger(IntSet.get(body(), (int) member));
      case PACKED -> spelling.ofElement(member);
      default -> Pair.key(member, view);
    };
  }

  private int indexOf(Bytes member) {
    long value = Decimal.parse(member);
    return Decimal.isValid(value, member) ? IntSet.search(body(), value) : -1;
  }

  private long elementOf(Bytes member) {
    return Listpack.find(body(), Listpack.first(body()), member, 1);
  }

  private long body() {
    return address() + BODY;
  }
}
