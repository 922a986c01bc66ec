package dev.larder.engine.hash;

import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.ValueType;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.Words;
import dev.larder.store.LongList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Hashes, as the keyspace keeps them, and the source of views of them.
public final class Hashes implements ValueType {
  private final Workshop workshop;
  private final TableFields table;
  private final HashView expiring;

  public Hashes(Keyspace keyspace, EngineSettings settings, RandomGenerator random) {
    workshop = new Workshop(keyspace, settings, random);
    table = new TableFields(workshop);
    expiring = new HashView(workshop);
  }

  public List<Command> commands() {
    return Stream.of(
            new FieldReadCommands(newView()).all(),
            new FieldWriteCommands(newView()).all(),
            new HashWalkCommands(newView()).all(),
            new FieldDeadlineCommands(newView()).all(),
            new TimedAccessCommands(newView()).all())
        .flatMap(List::stream)
        .toList();
  }

  /// A view to move to a hash. It may be kept and used again.
  public HashView newView() {
    return new HashView(workshop);
  }

  @Override
  public TypeCode code() {
    return TypeCode.HASH;
  }

  @Override
  public String encoding(long entry) {
    if (Entry.ownsBlocks(entry)) {
      return "hashtable";
    }
    return Entry.hasTimedParts(entry) ? "listpackex" : "listpack";
  }

  @Override
  public String describe(long entry) {
    HashView hash = newView().moveTo(entry);
    return hash.collectAll(new LongList()).stream()
        .mapToObj(
            field ->
                Words.quote(hash.name(field).text())
                    + "="
                    + Words.quote(hash.value(field).text())
                    + (hash.deadline(field) == Deadline.NONE ? "" : "@" + hash.deadline(field)))
        .sorted()
        .collect(Collectors.joining(" "));
  }

  @Override
  public long ownedBytes(long root) {
    return table.moveTo(root).ownedBytes();
  }

  @Override
  public void duplicate(long root, long copy) {
    table.moveTo(copy).duplicate(root);
  }

  @Override
  public long release(long root, long cursor) {
    return table.moveTo(root).release(cursor);
  }

  @Override
  public long relocate(long root, long cursor) {
    return table.moveTo(root).relocate(cursor);
  }

  @Override
  public int expireParts(Values values, Key key, long entry) {
    return expiring.reclaimSome(values, key, entry);
  }

  @Override
  public boolean addReads(long root, long hash, int step, LongList lines) {
    return table.moveTo(root).addReads(hash, step, lines);
  }

  @Override
  public void close() {
    workshop.close();
  }
}
