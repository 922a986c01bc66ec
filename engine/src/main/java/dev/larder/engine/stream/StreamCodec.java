package dev.larder.engine.stream;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Scratch;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Allocator;
import dev.larder.store.packed.Listpack;

/// Streams in RDB: their blocks, their history, then their groups. The cursor counts the blocks
/// that are written, and then goes on with the items of the [GroupWriter].
public final class StreamCodec implements Codec {
  private final StreamView stream;
  private final GroupWriter groupWriter;
  private final GroupReader groupReader;
  private final Scratch scratch;

  public StreamCodec(Allocator allocator, EngineSettings settings, Scratch scratch) {
    stream = new StreamView(allocator, settings);
    groupWriter = new GroupWriter(allocator);
    groupReader = new GroupReader(allocator);
    this.scratch = scratch;
  }

  @Override
  public Form formOf(long entry) {
    return Form.STREAM_3;
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    long blocks = stream.moveTo(Entry.valueAddress(entry)).blocks.size();
    if (cursor == START) {
      out.number(blocks);
    }
    long rank = cursor;
    for (long bytes = 0; rank < blocks && bytes < SLICE_BYTES; rank++) {
      long block = stream.blocks.at(rank);
      out.number(StreamId.BYTES);
      StreamId.at(block).writeFixed(out);
      long pack = Nodes.fromBlock(block, scratch.kept);
      out.string(pack, Listpack.bytes(pack));
      bytes += Listpack.bytes(pack);
    }
    if (rank < blocks) {
      return rank;
    }
    if (rank == blocks) {
      out.number(stream.length());
      stream.lastId().write(out);
      stream.firstId().write(out);
      stream.maxDeletedId().write(out);
      out.number(stream.entriesAdded());
    }
    long items = groupWriter.write(stream, rank - blocks, out);
    return items == START ? START : blocks + items;
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    stream.create(values, key);
    for (long left = in.count(); left > 0; left--) {
      require(in.number() == StreamId.BYTES, "a stream's node has no id");
      StreamId id = StreamId.readFixed(in);
      require(!stream.cursor.last() || stream.cursor.id().isBefore(id), Nodes.OUT_OF_ORDER);
      long block = Nodes.toBlock(id, scratch.packs.listpack(in, 1), scratch.kept);
      if (Block.live(block) > 0) {
        stream.appendCopy(block);
      }
    }
    require(in.number() == stream.length(), "a stream's length is not that of its entries");
    StreamId lastId = StreamId.read(in);
    require(!stream.cursor.last() || !lastId.isBefore(stream.cursor.id()), Nodes.OUT_OF_ORDER);
    if (form == Form.STREAM_1) {
      stream.setHistory(lastId, stream.length(), StreamId.MIN);
    } else {
      var _ = StreamId.read(in); // The first id, which the blocks tell.
      StreamId maxDeletedId = StreamId.read(in);
      stream.setHistory(lastId, Math.max(in.number(), stream.length()), maxDeletedId);
    }
    groupReader.read(form, in, stream);
  }
}
