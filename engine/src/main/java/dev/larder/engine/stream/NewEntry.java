package dev.larder.engine.stream;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.packed.Element;

/// The fields and values of an entry that a request adds.
final class NewEntry {
  /// The most that an entry's flags, id and counts take, or those of a block's fields.
  private static final int MOST_FRAME_BYTES = 5 * Element.MAX_OVERHEAD_BYTES;

  private final Call call;
  private final int firstWord;
  private final int pairs;
  private final long textBytes;

  /// Takes the words from `firstWord` on.
  NewEntry(Call call, int firstWord) {
    this.call = call;
    this.firstWord = firstWord;
    pairs = (call.wordCount() - firstWord) / 2;
    long bytes = 0;
    for (int word = firstWord; word < call.wordCount(); word++) {
      bytes += call.word(word).length();
    }
    textBytes = bytes;
    if (mostBytes() > Cell.MOST_PACKED_BYTES) {
      throw new CommandException("Elements are too large to be stored");
    }
  }

  long textBytes() {
    return textBytes;
  }

  /// Room enough to [#appendTo] a block.
  long mostBytes() {
    return textBytes + 2L * pairs * Element.MAX_OVERHEAD_BYTES + MOST_FRAME_BYTES;
  }

  /// Room enough to [#startBlock] and then [#appendTo] it.
  long mostBytesAsFirst() {
    return Block.HEADER_BYTES + mostBytes() + MOST_FRAME_BYTES;
  }

  void startBlock(long block, StreamId id, int capacity) {
    long at = Element.write(Block.fields(block), pairs);
    for (int pair = 0; pair < pairs; pair++) {
      at = Element.write(at, field(pair));
    }
    Block.layOut(block, id, capacity, Element.write(at, 0));
  }

  void appendTo(long block, StreamId id) {
    boolean sameFields = hasFieldsOf(block);
    StreamId base = StreamId.at(block);
    long at = Element.write(Block.end(block), sameFields ? Block.SAME_FIELDS_FLAG : 0);
    at = Element.write(at, id.millis() - base.millis());
    at = Element.write(at, id.sequence() - base.sequence());
    at = sameFields ? at : Element.write(at, pairs);
    for (int pair = 0; pair < pairs; pair++) {
      at = sameFields ? at : Element.write(at, field(pair));
      at = Element.write(at, call.word(firstWord + 2 * pair + 1));
    }
    Block.countAdded(block, Element.write(at, sameFields ? 3L + pairs : 4 + 2L * pairs));
  }

  private boolean hasFieldsOf(long block) {
    long at = Block.fields(block);
    boolean same = Element.integer(at) == pairs;
    for (int pair = 0; same && pair < pairs; pair++) {
      at = Element.next(at);
      same = Element.matches(at, field(pair));
    }
    return same;
  }

  private Bytes field(int pair) {
    return call.word(firstWord + 2 * pair);
  }
}
