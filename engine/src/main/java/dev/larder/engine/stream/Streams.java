package dev.larder.engine.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.ValueType;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.Words;
import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/// Streams, as the keyspace keeps them.
public final class Streams implements ValueType {
  private static final int STEPS_PER_RELEASE = 256;

  private final Allocator allocator;
  private final EngineSettings settings;
  private final StreamView stream;
  private final StreamView original;
  private final GroupView group;
  private final GroupView originalGroup;
  private final StreamRelocation relocation;
  private final StreamReads reads;
  private final RespBuffer draft;

  public Streams(Allocator allocator, EngineSettings settings) {
    this.allocator = allocator;
    this.settings = settings;
    stream = new StreamView(allocator, settings);
    original = new StreamView(allocator, settings);
    group = new GroupView(allocator);
    originalGroup = new GroupView(allocator);
    relocation = new StreamRelocation(allocator);
    reads = new StreamReads(allocator);
    draft = new RespBuffer(() -> settings.mostWorkingBytes);
  }

  public List<Command> commands() {
    // Apart from the views above, which a lookup may move as it frees an expired stream.
    var viewed = new StreamView(allocator, settings);
    var viewedGroup = new GroupView(allocator);
    var deliveries = new Deliveries(viewed, viewedGroup);
    return Stream.of(
            new EditCommands(viewed).all(),
            new RangeCommands(viewed).all(),
            new ReadCommands(viewed, viewedGroup, deliveries, draft).all(),
            new GroupCommands(viewed, viewedGroup, new StreamView(allocator, settings)).all(),
            new PendingCommands(viewed, viewedGroup).all(),
            new ClaimCommands(viewed, viewedGroup, deliveries, draft).all(),
            new InfoCommands(viewed, viewedGroup).all())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public TypeCode code() {
    return TypeCode.STREAM;
  }

  @Override
  public String encoding(long entry) {
    return "stream";
  }

  /// Leaves out when consumers were last seen, which the effect stream does not carry.
  @Override
  public String describe(long entry) {
    stream.moveTo(Entry.valueAddress(entry));
    var text = new StringJoiner(" ");
    text.add(stream.lastId() + " " + stream.entriesAdded() + " " + stream.maxDeletedId());
    try (var entries = new RespBuffer()) {
      for (boolean found = stream.cursor.first(); found; found = stream.cursor.next()) {
        stream.cursor.writeTo(entries);
      }
      text.add(new String(entries.toArray(), ISO_8859_1));
    }
    for (long rank = 0; rank < stream.groups.size(); rank++) {
      long item = stream.groups.at(rank);
      group.moveTo(item);
      text.add(
          "group "
              + Words.quote(stream.groups.name(item).text())
              + " "
              + group.lastId()
              + " "
              + group.entriesRead());
      describeConsumers(text);
    }
    return text.toString();
  }

  @Override
  public long ownedBytes(long root) {
    long bytes =
        stream.moveTo(root).blockBytes()
            + stream.blocks.tree().overheadBytes()
            + bytesOf(stream.groups);
    for (long rank = 0; rank < stream.groups.size(); rank++) {
      group.moveTo(stream.groups.at(rank));
      // The consumers' trees of pending entries are together about as large as the group's.
      bytes +=
          bytesOf(group.consumers)
              + group.pending.size() * Pending.BYTES
              + 2 * group.pending.tree().overheadBytes();
    }
    return bytes;
  }

  @Override
  public void duplicate(long root, long copy) {
    original.moveTo(root);
    Memory.fill(copy, StreamView.ROOT_BYTES, 0);
    stream
        .moveTo(copy)
        .setHistory(original.lastId(), original.entriesAdded(), original.maxDeletedId());
    try {
      for (long block = original.blocks.first();
          block != IdTree.NONE;
          block = original.blocks.next()) {
        stream.appendCopy(block);
      }
      for (long rank = 0; rank < original.groups.size(); rank++) {
        copyGroup(original.groups.at(rank));
      }
    } catch (MemoryRefusedException e) {
      while (release(copy, START) != START) {}
      throw e;
    }
  }

  @Override
  public long release(long root, long cursor) {
    stream.moveTo(root);
    for (int i = 0; i < STEPS_PER_RELEASE && stream.blocks.size() > 0; i++) {
      stream.removeBlock(stream.blocks.last());
    }
    if (stream.groups.size() > 0) {
      group.moveTo(stream.groups.at(stream.groups.size() - 1)).dismantle(stream, STEPS_PER_RELEASE);
    }
    return stream.blocks.size() == 0 && stream.groups.size() == 0 ? START : cursor + 1;
  }

  @Override
  public long relocate(long root, long cursor) {
    return relocation.advance(stream.moveTo(root), cursor);
  }

  @Override
  public boolean addReads(long root, long hash, int step, LongList lines) {
    return reads.add(stream.moveTo(root), step, lines);
  }

  @Override
  public void close() {
    draft.close();
  }

  private void describeConsumers(StringJoiner text) {
    for (long rank = 0; rank < group.consumers.size(); rank++) {
      long consumer = group.consumers.at(rank);
      text.add("consumer " + Words.quote(group.consumers.name(consumer).text()));
      IdTree owned = group.pendingOf(consumer);
      for (long item = owned.first(); item != IdTree.NONE; item = owned.next()) {
        text.add(
            StreamId.at(item) + " " + Pending.deliveredAt(item) + " " + Pending.deliveries(item));
      }
    }
  }

  private void copyGroup(long source) {
    originalGroup.moveTo(source);
    group
        .moveTo(stream.groups.add(original.groups.name(source)))
        .setPlace(originalGroup.lastId(), originalGroup.entriesRead());
    for (long rank = 0; rank < originalGroup.consumers.size(); rank++) {
      long from = originalGroup.consumers.at(rank);
      long consumer = group.addConsumer(originalGroup.consumers.name(from), Member.seenAt(from));
      Member.setActiveAt(consumer, Member.activeAt(from));
      IdTree owned = originalGroup.pendingOf(from);
      for (long item = owned.first(); item != IdTree.NONE; item = owned.next()) {
        Pending.setDelivery(
            group.assign(StreamId.at(item), consumer),
            Pending.deliveredAt(item),
            Pending.deliveries(item));
      }
    }
  }

  private static long bytesOf(NameTree items) {
    long bytes = items.tree().overheadBytes();
    for (long rank = 0; rank < items.size(); rank++) {
      bytes += Allocator.blockBytes(items.bytes(items.at(rank)));
    }
    return bytes;
  }
}
