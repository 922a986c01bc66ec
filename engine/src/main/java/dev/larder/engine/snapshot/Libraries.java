package dev.larder.engine.snapshot;

import dev.larder.engine.command.CommandException;
import java.util.List;

/// The libraries of functions, which a snapshot holds beside the keys. Source code has one byte in
/// each character.
public interface Libraries {
  /// For an engine that cannot run functions.
  Libraries NONE =
      new Libraries() {
        @Override
        public List<String> sources() {
          return List.of();
        }

        @Override
        public void load(String source) {
          throw new CommandException("this server cannot run functions");
        }
      };

  List<String> sources();

  /// Adds a library, in place of any with its name.
  ///
  /// @throws CommandException if it cannot
  void load(String source);
}
