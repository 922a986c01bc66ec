package dev.larder.engine.hash;

import dev.larder.engine.collection.Spelling;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.NativeBuffer;
import dev.larder.store.table.PackedTable;
import java.util.random.RandomGenerator;

/// What all views of hashes share.
final class Workshop implements AutoCloseable {
  final Keyspace keyspace;
  final EngineSettings settings;
  final PackedTable table;
  final FieldDeadlines deadlines;
  final Spelling names = new Spelling();
  final Spelling values = new Spelling();

  /// Where a hash's next form, or a field that moves, is built before it replaces the old.
  final NativeBuffer staging = new NativeBuffer();

  final NativeBuffer expiredNames = new NativeBuffer();

  Workshop(Keyspace keyspace, EngineSettings settings, RandomGenerator random) {
    this.keyspace = keyspace;
    this.settings = settings;
    table = new PackedTable(keyspace.allocator(), keyspace.hasher(), random::nextLong);
    deadlines = new FieldDeadlines(keyspace.allocator(), keyspace.hasher());
  }

  @Override
  public void close() {
    names.close();
    values.close();
    staging.close();
    expiredNames.close();
  }
}
