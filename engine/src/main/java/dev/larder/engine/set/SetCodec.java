package dev.larder.engine.set;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.Lookahead;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Remainder;
import dev.larder.engine.rdb.Scratch;
import dev.larder.engine.rdb.TableRemainder;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.packed.IntSet;
import dev.larder.store.packed.Listpack;
import java.util.Optional;
import java.util.function.LongFunction;

/// Sets in RDB.
public final class SetCodec implements Codec {
  private static final String REPEATED = "a set has a member twice";

  private final Sets sets;
  private final StoredSet stored;
  private final EngineSettings settings;
  private final Scratch scratch;

  public SetCodec(Sets sets, EngineSettings settings, Scratch scratch) {
    this.sets = sets;
    stored = sets.newView();
    this.settings = settings;
    this.scratch = scratch;
  }

  @Override
  public Form formOf(long entry) {
    return switch (stored.moveTo(entry).form()) {
      case SetView.INTEGERS -> Form.SET_INTSET;
      case SetView.PACKED -> Form.SET_LISTPACK;
      default -> Form.SET;
    };
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    if (out.formFor(formOf(entry)) != Form.SET) {
      out.string(stored.address() + SetView.BODY, (int) stored.bytes() - SetView.BODY);
      return START;
    }
    if (cursor == START) {
      out.number(stored.size());
    }
    LongList members = scratch.members.clear();
    long wanted = Entry.ownsBlocks(entry) ? Scratch.membersPerSlice(stored.table()) : stored.size();
    long next = stored.scan(cursor, wanted, members);
    for (int i = 0; i < members.size(); i++) {
      out.string(stored.name(members.get(i)));
    }
    return next;
  }

  @Override
  public Optional<Remainder> remainder(long entry, long cursor) {
    return Optional.of(new TableRemainder(() -> stored.moveTo(entry).table(), cursor, false));
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    switch (form) {
      case SET_INTSET -> readIntegers(scratch.packs.intset(in), values, key);
      case SET_LISTPACK -> readPack(scratch.packs.listpack(in, 1), values, key);
      default -> readMembers(in.count(), in, values, key);
    }
  }

  private void readMembers(long count, RdbInput in, Values values, Key key) {
    if (count == 0) {
      return;
    }
    Lookahead ahead = scratch.ahead;
    try (DraftSet draft = sets.newDraft()) {
      draft.reserve(in.toExpect(count));
      for (long done = 0; done < count; done += ahead.size()) {
        for (ahead.clear(); ahead.wantsMore(count - done); ) {
          ahead.readName(in);
        }
        if (draft.form() == SetView.TABLE) {
          ahead.prefetch(draft.table()::addReads);
        }
        for (int i = 0; i < ahead.size(); i++) {
          require(draft.add(ahead.name(i)), REPEATED);
        }
      }
      draft.handTo(values, key);
    }
  }

  private void readIntegers(long set, Values values, Key key) {
    int count = IntSet.count(set);
    if (count > 0
        && count <= settings.setMaxIntsetEntries
        && IntSet.bytes(set) <= Cell.MOST_PACKED_BYTES) {
      keep(SetView.INTEGERS, set, (int) IntSet.bytes(set), values, key);
    } else {
      build(count, i -> scratch.names.ofInteger(IntSet.get(set, (int) i)), values, key);
    }
  }

  private void readPack(long pack, Values values, Key key) {
    if (scratch.packs.canKeep(
        pack, 1, settings.setMaxListpackEntries, settings.setMaxListpackValue)) {
      keep(SetView.PACKED, pack, Listpack.bytes(pack), values, key);
      return;
    }
    LongList members = scratch.members.clear();
    Listpack.collect(pack, 1, members);
    build(members.size(), i -> scratch.names.ofElement(members.get((int) i)), values, key);
  }

  private static void keep(byte form, long body, int bytes, Values values, Key key) {
    long value = Entry.valueAddress(values.create(key, TypeCode.SET, SetView.BODY + bytes));
    Memory.putByte(value, form);
    Memory.copy(body, value + SetView.BODY, bytes);
  }

  private void build(long count, LongFunction<Bytes> members, Values values, Key key) {
    if (count == 0) {
      return;
    }
    try (DraftSet draft = sets.newDraft()) {
      for (long i = 0; i < count; i++) {
        require(draft.add(members.apply(i)), REPEATED);
      }
      draft.handTo(values, key);
    }
  }
}
