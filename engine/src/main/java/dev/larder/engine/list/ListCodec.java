package dev.larder.engine.list;

import static dev.larder.engine.command.AclCategory.LIST;
import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Scratch;
import dev.larder.store.Allocator;
import dev.larder.store.chain.PackChain;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;

/// Lists in RDB. Their packs are written as they are, and the cursor is the number of the next.
public final class ListCodec implements Codec {
  private static final int LONE_ELEMENT = 1;
  private static final int PACK = 2;

  private final ListView list;
  private final Scratch scratch;

  public ListCodec(Allocator allocator, Scratch scratch) {
    list = new ListView(allocator);
    this.scratch = scratch;
  }

  @Override
  public Form formOf(long entry) {
    return Form.LIST_OF_LISTPACKS;
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    int packs = list.moveTo(entry).packs();
    if (cursor == START) {
      out.number(packs);
    }
    int number = (int) cursor;
    for (long bytes = 0; number < packs && bytes < SLICE_BYTES; number++) {
      long pack = list.pack(number);
      out.number(PACK);
      out.string(pack, Listpack.bytes(pack));
      bytes += Listpack.bytes(pack);
    }
    return number == packs ? START : number;
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    list.create(values, key, 0);
    for (long left = form == Form.LIST_ZIPLIST ? 1 : in.count(); left > 0; left--) {
      switch (form) {
        case LIST -> list.push(End.RIGHT, in.string());
        case LIST_OF_LISTPACKS -> readNode(in);
        default -> append(scratch.packs.ziplist(in, 1));
      }
    }
    list.abandonIfEmpty();
  }

  private void readNode(RdbInput in) {
    long kind = in.number();
    if (kind == PACK) {
      append(scratch.packs.listpack(in, 1));
    } else {
      require(kind == LONE_ELEMENT, "a list has a node of an unknown kind");
      list.push(End.RIGHT, in.string());
    }
  }

  private void append(long pack) {
    if (Listpack.count(pack) > 0 && Listpack.bytes(pack) <= PackChain.PACK_BYTES) {
      list.appendPack(pack);
      return;
    }
    for (long at = Listpack.first(pack); at < Listpack.end(pack); at = Element.next(at)) {
      list.push(End.RIGHT, scratch.values.ofElement(at));
    }
  }
}
