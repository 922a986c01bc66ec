package dev.larder.engine.hash;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.keyspace.Deadline;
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
import dev.larder.store.index.HashIndex;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import java.util.Optional;

/// Hashes in RDB. Only one in which a field has a deadline takes a form that Valkey lacks.
public final class HashCodec implements Codec {
  /// Redis keeps a field's deadline in 48 bits.
  private static final long LATEST_DEADLINE = (1L << 48) - 1;

  private final HashView hash;
  private final EngineSettings settings;
  private final Scratch scratch;

  public HashCodec(Hashes hashes, EngineSettings settings, Scratch scratch) {
    hash = hashes.newView();
    this.settings = settings;
    this.scratch = scratch;
  }

  @Override
  public Form formOf(long entry) {
    if (Entry.partsDueAt(entry) != HashIndex.NEVER) {
      return Form.TIMED_HASH;
    }
    return Entry.ownsBlocks(entry) || Entry.hasTimedParts(entry) ? Form.HASH : Form.HASH_LISTPACK;
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    Form form = formOf(entry);
    if (form == Form.HASH_LISTPACK) {
      out.string(Entry.valueAddress(entry), Listpack.bytes(Entry.valueAddress(entry)));
      return START;
    }
    hash.moveTo(entry);
    long earliest = Entry.partsDueAt(entry) - 1;
    if (cursor == START) {
      if (form == Form.TIMED_HASH) {
        out.int64(earliest);
      }
      out.number(hash.size());
    }
    LongList fields = scratch.members.clear();
    long wanted = hash.isPacked() ? hash.size() : Scratch.membersPerSlice(hash.pairs());
    long next = hash.scan(cursor, wanted, fields);
    for (int i = 0; i < fields.size(); i++) {
      long field = fields.get(i);
      if (form == Form.TIMED_HASH) {
        long deadline = hash.deadline(field);
        out.number(deadline == Deadline.NONE ? 0 : deadline - earliest + 1);
      }
      out.string(hash.name(field));
      out.string(hash.value(field));
    }
    return next;
  }

  @Override
  public Optional<Remainder> remainder(long entry, long cursor) {
    return formOf(entry) == Form.HASH && Entry.ownsBlocks(entry)
        ? Optional.of(new TableRemainder(() -> hash.moveTo(entry).pairs(), cursor, true))
        : Optional.empty();
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    long earliest = form == Form.TIMED_HASH || form == Form.TIMED_HASH_LISTPACK ? in.int64() : 1;
    switch (form) {
      case HASH_ZIPMAP -> readPack(scratch.packs.zipmap(in), 2, values, key);
      case HASH_ZIPLIST -> readPack(scratch.packs.ziplist(in, 2), 2, values, key);
      case HASH_LISTPACK -> readPack(scratch.packs.listpack(in, 2), 2, values, key);
      case EARLY_TIMED_HASH_LISTPACK, TIMED_HASH_LISTPACK ->
          readPack(scratch.packs.listpack(in, 3), 3, values, key);
      default -> readFields(form, earliest, in, values, key);
    }
  }

  private void readFields(Form form, long earliest, RdbInput in, Values values, Key key) {
    long count = in.count();
    long expected = in.toExpect(count);
    Lookahead ahead = scratch.ahead;
    for (long done = 0; done < count; done += ahead.size()) {
      for (ahead.clear(); ahead.wantsMore(count - done); ) {
        readField(form, earliest, in, ahead);
      }
      if (done > 0 && !hash.isPacked()) {
        ahead.prefetch(hash.pairs()::addReads);
      }
      for (int i = 0; i < ahead.size(); i++) {
        add(done + i, count, ahead.name(i), ahead.value(i), ahead.number(i), values, key);
      }
      if (done == 0 && !hash.isPacked()) {
        hash.pairs().expect(expected);
      }
    }
  }

  private static void readField(Form form, long earliest, RdbInput in, Lookahead ahead) {
    long offset = form == Form.TIMED_HASH || form == Form.EARLY_TIMED_HASH ? in.number() : 0;
    ahead.readName(in);
    ahead.readValue(in);
    if (form == Form.VALKEY_TIMED_HASH) {
      long stated = in.int64();
      ahead.setNumber(stated == -1 ? Deadline.NONE : checked(stated));
    } else {
      ahead.setNumber(offset == 0 ? Deadline.NONE : checked(earliest + offset - 1));
    }
  }

  private void readPack(long pack, int stride, Values values, Key key) {
    if (stride == 2
        && scratch.packs.canKeep(
            pack, stride, settings.hashMaxListpackEntries, settings.hashMaxListpackValue)) {
      long entry = values.create(key, TypeCode.HASH, Listpack.bytes(pack));
      Memory.copy(pack, Entry.valueAddress(entry), Listpack.bytes(pack));
      return;
    }
    int count = Listpack.count(pack) / stride;
    long field = Listpack.first(pack);
    for (int i = 0; i < count; i++, field = Element.skip(field, stride)) {
      long deadline = stride == 2 ? Deadline.NONE : deadlineIn(Element.skip(field, 2));
      Bytes value = scratch.values.ofElement(Element.next(field));
      add(i, count, scratch.names.ofElement(field), value, deadline, values, key);
    }
  }

  private void add(
      long index, long count, Bytes name, Bytes value, long deadline, Values values, Key key) {
    if (index == 0) {
      hash.create(values, key, name, value);
      hash.expect(count);
    }
    require(hash.put(name, value, deadline), "a hash has a field twice");
    if (index == count - 1) {
      hash.reschedule();
    }
  }

  private static long deadlineIn(long element) {
    require(Element.isInteger(element), "a field's deadline is not a number");
    return Element.integer(element) == 0 ? Deadline.NONE : checked(Element.integer(element));
  }

  private static long checked(long deadline) {
    require(deadline >= 0 && deadline <= LATEST_DEADLINE, "a field's deadline is out of range");
    return deadline;
  }
}
