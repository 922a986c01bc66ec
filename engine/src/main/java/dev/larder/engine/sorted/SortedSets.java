package dev.larder.engine.sorted;

import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Scratch;
import dev.larder.engine.set.Sets;
import dev.larder.engine.settings.EngineSettings;
import java.util.List;
import java.util.stream.Stream;

/// An engine's way to read, change and build sorted sets. What it returns is reused: each is valid
/// until the next call of the same method, and the lookups throw for a key of another type.
public final class SortedSets {
  private final View reading;
  private final View probing;
  private final View editing;
  private final View saving;

  private final SortedSetEditor editor;
  private final SortedSetBuilder builder;

  /// Teaches the keyspace the type.
  public SortedSets(Keyspace keyspace, EngineSettings settings) {
    reading = new View(keyspace);
    probing = new View(keyspace);
    editing = new View(keyspace);
    saving = new View(keyspace);

    editor = new SortedSetEditor(editing, settings);
    builder = new SortedSetBuilder(editor, keyspace.hasher());
    keyspace.register(new SortedSetType(keyspace, this::close));
  }

  /// The commands, of which unions and their kin read plain sets too.
  public List<Command> commands(Sets plainSets) {
    return Stream.of(
            new AddCommands(this).all(),
            new LookupCommands(this).all(),
            new RangeCommands(this).all(),
            new RemoveCommands(this).all(),
            new PopCommands(this).all(),
            new CombineCommands(this, plainSets).all())
        .flatMap(List::stream)
        .toList();
  }

  /// A key's sorted set, which is empty if the key is missing. This counts as a call of [#view].
  public SortedSet read(Database database, Key key) {
    return view(database.values().read(key, TypeCode.SORTED_SET));
  }

  /// The sorted set in an entry, or an empty one for [Entry#ABSENT].
  public SortedSet view(long entry) {
    return reading.moveTo(entry);
  }

  /// Opens a key, which may be missing, for changes. The caller closes the editor.
  public SortedSetEditor edit(Database database, Key key) {
    return editor.open(database.values(), key);
  }

  /// An empty builder, which the caller closes.
  public SortedSetBuilder build() {
    return builder;
  }

  public Codec newCodec(EngineSettings settings, Scratch scratch) {
    return new SortedSetCodec(saving, editor, builder, settings, scratch);
  }

  /// As [#view], for looking names up in one set while walking another.
  SortedSet probe(long entry) {
    return probing.moveTo(entry);
  }

  private void close() {
    List.of(reading, probing, editing, saving).forEach(View::close);
    editor.free();
    builder.free();
  }
}
