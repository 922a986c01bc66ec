package dev.larder.server.security;

import dev.larder.engine.command.CommandTable;
import dev.larder.server.config.ByteText;
import java.io.IOException;
import java.util.List;

/// Carries out the lines of `rename-command`.
public final class RenamedCommands {
  private RenamedCommands() {}

  /// Call once every command is declared. An error does not quote the new name, which is a secret.
  public static void apply(List<List<String>> lines, CommandTable commands) throws IOException {
    for (List<String> words : lines) {
      String name = words.getFirst();
      try {
        commands.rename(name, words.getLast());
      } catch (IllegalArgumentException e) {
        throw new IOException("rename-command " + ByteText.decode(name) + ": " + e.getMessage(), e);
      }
    }
  }
}
