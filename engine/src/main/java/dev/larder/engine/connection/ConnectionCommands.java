package dev.larder.engine.connection;

import static dev.larder.engine.command.AclCategory.CONNECTION;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_AUTH;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that test, reset and end a connection.
public final class ConnectionCommands {
  private static final BytesArg MESSAGE = Arg.string("message");

  private static final Command PING =
      Command.named("PING")
          .args(optional(MESSAGE))
          .onMismatch(Command.Mismatch.WRONG_ARITY)
          .acl(CONNECTION)
          .flags(FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Answers PONG, or the message.")
          .handler(ConnectionCommands::ping);

  private static void ping(Call call) {
    if (call.session().isInSubscriberMode()) {
      call.reply().array(2);
      call.reply().bulk("pong");
      call.reply().bulk(call.has(MESSAGE) ? call.get(MESSAGE) : new Bytes());
    } else if (call.has(MESSAGE)) {
      call.reply().bulk(call.get(MESSAGE));
    } else {
      call.reply().simple("PONG");
    }
  }

  private static final Command ECHO =
      Command.named("ECHO")
          .args(MESSAGE)
          .acl(CONNECTION)
          .flags(LOADING, STALE, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Answers with the message.")
          .handler(call -> call.reply().bulk(call.get(MESSAGE)));

  private static final Command RESET =
      Command.named("RESET")
          .unqueued()
          .acl(CONNECTION)
          .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY)
          .since("6.2.0")
          .complexity("O(1)")
          .summary("Makes this connection as it was when new.")
          .handler(ConnectionCommands::reset);

  private static void reset(Call call) {
    call.session().reset();
    call.reply().simple("RESET");
  }

  private static final Command QUIT =
      Command.named("QUIT")
          .unqueued()
          .args(optional(repeated(Arg.string("ignored"))))
          .acl(CONNECTION)
          .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Closes this connection once its replies are sent.")
          .handler(ConnectionCommands::quit);

  private static void quit(Call call) {
    call.session().closeAfterReply();
    call.reply().ok();
  }

  public static final List<Command> ALL = List.of(PING, ECHO, RESET, QUIT);

  private ConnectionCommands() {}
}
