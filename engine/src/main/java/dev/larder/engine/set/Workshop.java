package dev.larder.engine.set;

import dev.larder.engine.collection.Spelling;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.NativeBuffer;
import dev.larder.store.table.PackedTable;

/// What all views of sets share.
final class Workshop implements AutoCloseable {
  final EngineSettings settings;
  final PackedTable table;
  final Spelling names = new Spelling();

  /// Where a set's next form is built, so that a refusal of memory leaves the old one whole.
  final NativeBuffer nextForm = new NativeBuffer();

  /// Apart from [#names], since the member being added may be one of those.
  final Spelling movedNames = new Spelling();

  Workshop(EngineSettings settings, PackedTable table) {
    this.settings = settings;
    this.table = table;
  }

  @Override
  public void close() {
    names.close();
    nextForm.close();
    movedNames.close();
  }
}
