package dev.larder.engine.script;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Slots;
import org.jspecify.annotations.Nullable;

/// In a cluster, keeps a script that states its flags to one slot, unless they say otherwise.
final class SlotRule {
  private boolean inForce;
  private int slot;

  void begin(Call script, Declaration declaration) {
    inForce =
        script.settings().clustered
            && declaration.stated()
            && !declaration.has(ScriptFlag.ALLOW_CROSS_SLOT_KEYS);
    slot = inForce ? script.slot() : Slots.NONE;
  }

  boolean isInForce() {
    return inForce;
  }

  @Nullable CommandException refusal(Call call) {
    int joined = Slots.join(slot, call.slot());
    if (joined == Slots.CROSSED) {
      return new CommandException(
          "Script attempted to access keys that do not hash to the same slot");
    }
    slot = joined;
    return null;
  }
}
