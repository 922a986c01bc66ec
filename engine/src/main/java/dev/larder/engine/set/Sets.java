package dev.larder.engine.set;

import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.ValueType;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.Words;
import dev.larder.store.LongList;
import dev.larder.store.table.PackedTable;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Sets, as the keyspace keeps them, and the source of views of them.
public final class Sets implements ValueType {
  private final Workshop workshop;

  public Sets(Keyspace keyspace, EngineSettings settings, RandomGenerator random) {
    workshop =
        new Workshop(
            settings, new PackedTable(keyspace.allocator(), keyspace.hasher(), random::nextLong));
  }

  public List<Command> commands() {
    return Stream.of(
            new MemberCommands(this).all(),
            new SetWalkCommands(this).all(),
            new AlgebraCommands(this).all())
        .flatMap(List::stream)
        .toList();
  }

  /// A view to move to an entry. It may be kept and used again.
  public StoredSet newView() {
    return new StoredSet(workshop);
  }

  public DraftSet newDraft() {
    return new DraftSet(workshop);
  }

  @Override
  public TypeCode code() {
    return TypeCode.SET;
  }

  @Override
  public String encoding(long entry) {
    return switch (newView().moveTo(entry).form()) {
      case SetView.INTEGERS -> "intset";
      case SetView.PACKED -> "listpack";
      default -> "hashtable";
    };
  }

  @Override
  public String describe(long entry) {
    StoredSet set = newView().moveTo(entry);
    return set.collectAll(new LongList()).stream()
        .mapToObj(member -> Words.quote(set.name(member).text()))
        .sorted()
        .collect(Collectors.joining(" "));
  }

  @Override
  public long ownedBytes(long root) {
    return table(root).ownedBytes();
  }

  @Override
  public void duplicate(long root, long copy) {
    table(copy).walker().duplicate(root + SetView.BODY);
  }

  @Override
  public long release(long root, long cursor) {
    return table(root).walker().release(cursor);
  }

  @Override
  public long relocate(long root, long cursor) {
    return table(root).walker().relocate(cursor);
  }

  @Override
  public boolean addReads(long root, long hash, int step, LongList lines) {
    return table(root).addReads(hash, step, lines);
  }

  @Override
  public void close() {
    workshop.close();
  }

  private PackedTable table(long root) {
    return workshop.table.moveTo(root + SetView.BODY);
  }
}
