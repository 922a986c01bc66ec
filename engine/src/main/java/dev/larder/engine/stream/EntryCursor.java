package dev.larder.engine.stream;

import dev.larder.engine.collection.Spelling;
import dev.larder.engine.command.Call;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.packed.Element;

/// A place among a stream's live entries, until the stream next changes. Each move tells whether it
/// found one.
final class EntryCursor {
  private static final int MOST_PREFETCHED_BYTES = 2 << 10;

  private final IdTree blocks;
  private final LongList lines = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Bytes text = new Bytes();
  private long block;
  private long entry;

  EntryCursor(IdTree blocks) {
    this.blocks = blocks;
  }

  long block() {
    return block;
  }

  long entry() {
    return entry;
  }

  StreamId id() {
    return Block.idOf(block, entry);
  }

  boolean first() {
    return enterAtStart(blocks.first());
  }

  boolean last() {
    return enterAtEnd(blocks.last());
  }

  /// Moves to the first entry from `id` on.
  boolean ceiling(StreamId id) {
    block = blocks.floor(id);
    if (block == IdTree.NONE) {
      return first();
    }
    prefetch();
    entry = Block.ceiling(block, id);
    return entry < Block.end(block) || enterAtStart(blocks.next());
  }

  /// Moves to the last entry up to `id`.
  boolean floor(StreamId id) {
    boolean found = enterAtEnd(blocks.floor(id));
    while (found && id.isBefore(id())) {
      found = previous();
    }
    return found;
  }

  boolean find(StreamId id) {
    return ceiling(id) && id().equals(id);
  }

  boolean next() {
    entry = Block.next(block, entry);
    return skipDeleted() || enterAtStart(blocks.next());
  }

  boolean previous() {
    while (entry > Block.firstLive(block)) {
      entry = Block.previous(entry);
      if (!Block.isDeleted(entry)) {
        return true;
      }
    }
    return enterAtEnd(blocks.previous());
  }

  /// Writes the entry as a pair of its id and its fields with their values.
  void writeTo(RespWriter reply) {
    write(block, entry, reply);
  }

  /// Writes an array of up to `most` entries from `start` through `end`, and returns the block and
  /// the address of each in turn.
  LongList replyWithRange(
      Call call, StreamId start, StreamId end, long most, boolean backwards, RespWriter reply) {
    LongList places = call.scratchList();
    boolean bounded = backwards ? !start.equals(StreamId.MIN) : !end.equals(StreamId.MAX);
    for (boolean found = backwards ? floor(end) : ceiling(start);
        found && !(bounded && (backwards ? id().isBefore(start) : end.isBefore(id())));
        found = places.size() / 2 < most && (backwards ? previous() : next())) {
      places.add(block);
      places.add(entry);
    }
    reply.array(places.size() / 2);
    for (int i = 0; i < places.size(); i += 2) {
      write(places.get(i), places.get(i + 1), reply);
    }
    return places;
  }

  private void write(long inBlock, long atEntry, RespWriter reply) {
    reply.array(2);
    Block.idOf(inBlock, atEntry).writeTo(reply);
    boolean sameFields = Block.hasSameFields(atEntry);
    long value = Block.content(atEntry);
    long field = sameFields ? Block.fields(inBlock) : value;
    long pairs = Element.integer(field);
    reply.array(2 * pairs);
    field = Element.next(field);
    for (long pair = 0; pair < pairs; pair++) {
      Spelling.reply(field, text, reply);
      value = sameFields ? value : Element.next(field);
      Spelling.reply(value, text, reply);
      value = Element.next(value);
      field = sameFields ? Element.next(field) : value;
    }
  }

  /// A search through a block would otherwise wait for one line after another.
  private void prefetch() {
    long start = Block.firstLive(block);
    Prefetcher.addLines(
        start, Math.min(Block.end(block) - start, MOST_PREFETCHED_BYTES), lines.clear());
    prefetcher.load(lines);
  }

  private boolean enterAtStart(long newBlock) {
    block = newBlock;
    if (block == IdTree.NONE) {
      return false;
    }
    entry = Block.firstLive(block);
    return skipDeleted();
  }

  private boolean enterAtEnd(long newBlock) {
    block = newBlock;
    if (block == IdTree.NONE) {
      return false;
    }
    entry = Block.end(block);
    return previous();
  }

  private boolean skipDeleted() {
    long end = Block.end(block);
    while (entry < end && Block.isDeleted(entry)) {
      entry = Block.next(block, entry);
    }
    return entry < end;
  }
}
