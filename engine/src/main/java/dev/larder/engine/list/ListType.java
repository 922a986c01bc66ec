package dev.larder.engine.list;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.ValueType;
import dev.larder.resp.Words;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.chain.PackChain;
import dev.larder.store.packed.Element;
import java.util.StringJoiner;

/// Lists, as the keyspace keeps them.
public final class ListType implements ValueType {
  private static final int PACKS_PER_RELEASE = 256;
  private static final int PACKS_PER_RELOCATION = 32;

  private final ListView list;
  private final PackChain chain;
  private final PackChain original;

  public ListType(Allocator allocator) {
    list = new ListView(allocator);
    chain = new PackChain(allocator);
    original = new PackChain(allocator);
  }

  @Override
  public TypeCode code() {
    return TypeCode.LIST;
  }

  @Override
  public String encoding(long entry) {
    return Entry.ownsBlocks(entry) ? "quicklist" : "listpack";
  }

  @Override
  public String describe(long entry) {
    ListCursor cursor = list.moveTo(entry).cursor(End.LEFT);
    var text = new Bytes();
    var elements = new StringJoiner(" ");
    for (long left = list.size(); left > 0; left--) {
      long element = cursor.next();
      elements.add(
          Element.isInteger(element)
              ? Long.toString(Element.integer(element))
              : Words.quote(Element.text(element, text).text()));
    }
    return elements.toString();
  }

  @Override
  public long ownedBytes(long root) {
    return chain.moveTo(root).ownedBytes();
  }

  @Override
  public void duplicate(long root, long copy) {
    Memory.fill(copy, PackChain.ROOT_BYTES, 0);
    chain.moveTo(copy).addPacks(original.moveTo(root).packs(), original::pack);
  }

  @Override
  public long release(long root, long cursor) {
    return chain.moveTo(root).release(PACKS_PER_RELEASE) ? START : cursor + 1;
  }

  @Override
  public long relocate(long root, long cursor) {
    int end = (int) cursor + PACKS_PER_RELOCATION;
    chain.moveTo(root).relocate((int) cursor, end);
    return end >= chain.packs() ? START : end;
  }
}
