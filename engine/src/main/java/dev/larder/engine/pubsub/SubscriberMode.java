package dev.larder.engine.pubsub;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import java.util.Set;

/// RESP2 cannot tell a message from a reply, so a subscriber may send only the commands whose
/// replies look like messages.
final class SubscriberMode implements Gate {
  private static final Set<String> ALLOWED =
      Set.of(
          "subscribe",
          "psubscribe",
          "ssubscribe",
          "unsubscribe",
          "punsubscribe",
          "sunsubscribe",
          "ping",
          "quit",
          "reset");

  @Override
  public Stage stage() {
    return Stage.SUBSCRIPTION;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (call.session().isInSubscriberMode()
        && !call.isNested()
        && !ALLOWED.contains(call.command().name())) {
      throw new CommandException(
          "Can't execute '"
              + call.command()
              + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in"
              + " this context");
    }
  }
}
