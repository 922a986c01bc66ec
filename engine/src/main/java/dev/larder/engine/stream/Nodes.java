package dev.larder.engine.stream;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.collection.Cell;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;

/// Converts between a [Block] and Redis's node: a listpack that starts with the numbers of live and
/// of deleted entries, and goes on as the block does.
final class Nodes {
  static final String OUT_OF_ORDER = "a stream's ids are out of order";
  private static final String DAMAGED = "a stream's node is damaged";

  private final long end;
  private long at;

  private Nodes(long pack) {
    at = Listpack.first(pack);
    end = Listpack.end(pack);
  }

  static long fromBlock(long block, NativeBuffer into) {
    long bytes = Block.end(block) - Block.fields(block);
    long pack = into.clear().extend(Listpack.EMPTY_BYTES + 2 * Element.MAX_OVERHEAD_BYTES + bytes);
    long fields =
        Element.write(Element.write(Listpack.first(pack), Block.live(block)), Block.deleted(block));
    Memory.copy(Block.fields(block), fields, bytes);
    int count = 2;
    for (long element = fields; element < fields + bytes; element = Element.next(element)) {
      count++;
    }
    Listpack.seal(pack, fields + bytes, count);
    return pack;
  }

  /// Checks all that the methods of [Block] rely on. The block may have no live entry.
  static long toBlock(StreamId id, long pack, NativeBuffer into) {
    require(Listpack.bytes(pack) <= Cell.MOST_PACKED_BYTES, DAMAGED);
    var node = new Nodes(pack);
    int live = node.count();
    int deleted = node.count();
    long bytes = node.end - node.at;
    long block = into.clear().extend(Block.HEADER_BYTES + bytes);
    Memory.copy(node.at, Block.fields(block), bytes);
    long blockOffset = Block.fields(block) - node.at;
    int fields = node.count();
    node.skip(fields);
    require(fields > 0 && node.integer() == 0, DAMAGED);
    Block.layOut(block, id, (int) into.size(), node.at + blockOffset);
    node.checkEntries(id, fields, live, deleted);
    Block.setEntries(block, node.end + blockOffset, live, deleted);
    return block;
  }

  /// Deleted entries may be out of order, since `XSETID` can go back behind them.
  private void checkEntries(StreamId base, int fields, int live, int deleted) {
    StreamId last = null;
    int liveFound = 0;
    for (long left = (long) live + deleted; left > 0; left--) {
      long entry = at;
      long flags = integer();
      require(
          (flags & ~(Block.DELETED_FLAG | Block.SAME_FIELDS_FLAG)) == 0
              && at - entry == Element.bytesFor(flags),
          DAMAGED);
      var id = new StreamId(base.millis() + integer(), base.sequence() + integer());
      boolean sameFields = Block.hasSameFields(entry);
      long texts = sameFields ? fields : 2L * count();
      skip(texts);
      require(texts > 0 && integer() == texts + (sameFields ? 3 : 4), DAMAGED);
      if (!Block.isDeleted(entry)) {
        require(last == null ? !id.isBefore(base) : last.isBefore(id), OUT_OF_ORDER);
        last = id;
        liveFound++;
      }
    }
    require(at == end && liveFound == live, DAMAGED);
  }

  private int count() {
    long count = integer();
    require(count >= 0 && count <= Integer.MAX_VALUE, DAMAGED);
    return (int) count;
  }

  private long integer() {
    require(at < end && Element.isInteger(at), DAMAGED);
    long value = Element.integer(at);
    at = Element.next(at);
    return value;
  }

  private void skip(long elements) {
    for (long left = elements; left > 0; left--) {
      require(at < end, DAMAGED);
      at = Element.next(at);
    }
  }
}
