package dev.larder.engine.script;

import dev.larder.engine.command.CommandFlag;
import java.util.EnumSet;
import java.util.Set;

/// The flags of a script.
///
/// @param stated false for a script without a shebang, which is judged command by command
record Declaration(boolean stated, Set<ScriptFlag> flags) {
  static final Declaration NONE = new Declaration(false, EnumSet.noneOf(ScriptFlag.class));

  private static final long DECIDED_BY_SCRIPT =
      CommandFlag.WRITE.bit()
          | CommandFlag.DENY_OOM.bit()
          | CommandFlag.STALE.bit()
          | CommandFlag.MAY_REPLICATE.bit();

  boolean has(ScriptFlag flag) {
    return flags.contains(flag);
  }

  /// The flags of a command when it runs this script.
  long refine(long commandFlags) {
    if (!stated) {
      return commandFlags;
    }
    boolean writes = !has(ScriptFlag.NO_WRITES);
    return (commandFlags & ~DECIDED_BY_SCRIPT)
        | (writes ? CommandFlag.WRITE.bit() : 0)
        | (writes && !has(ScriptFlag.ALLOW_OOM) ? CommandFlag.DENY_OOM.bit() : 0)
        | (has(ScriptFlag.ALLOW_STALE) ? CommandFlag.STALE.bit() : 0);
  }
}
