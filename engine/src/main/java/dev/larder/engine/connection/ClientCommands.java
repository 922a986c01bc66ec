package dev.larder.engine.connection;

import static dev.larder.engine.command.AclCategory.CONNECTION;
import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import java.util.List;
import java.util.function.BiConsumer;

/// `CLIENT`, with the subcommands that concern the caller's own connection. A feature adds a
/// [#subcommand] of its own through `CommandTable.extend`.
public final class ClientCommands {
  private enum Switch {
    ON,
    OFF
  }

  private enum Replies {
    ON,
    OFF,
    SKIP
  }

  private static final BytesArg NAME = Arg.string("connection-name");
  private static final BytesArg LIBRARY_NAME = Arg.string("libname");
  private static final BytesArg LIBRARY_VERSION = Arg.string("libver");
  private static final ChoiceArg<Switch> ENABLED = Arg.choice("enabled", Switch.class);
  private static final ChoiceArg<Replies> ACTION = Arg.choice("action", Replies.class);

  private static final Command CLIENT =
      Command.named("CLIENT")
          .acl(CONNECTION)
          .since("2.4.0")
          .complexity("Depends on the subcommand")
          .summary("Describes and manages connections.")
          .subcommands(
              subcommand("ID", "5.0.0")
                  .summary("Gives this connection's number, which is never used again.")
                  .handler(call -> call.reply().integer(call.session().id)),
              subcommand("GETNAME", "2.6.9")
                  .summary("Gives this connection's name, or nil.")
                  .handler(ClientCommands::getName),
              subcommand("SETNAME", "2.6.9")
                  .args(NAME)
                  .summary("Names this connection.")
                  .handler(
                      setting(
                          (session, call) ->
                              session.name = HandshakeCommands.clientName(call.get(NAME)))),
              subcommand("SETINFO", "7.2.0")
                  .args(
                      oneOf(
                          "attr",
                          after("LIB-NAME", LIBRARY_NAME),
                          after("LIB-VER", LIBRARY_VERSION)))
                  .arity(4)
                  .onMismatch(
                      (call, _) ->
                          new CommandException("Unrecognized option '" + call.word(2) + "'"))
                  .summary("Records the name or the version of this connection's client library.")
                  .handler(setting(ClientCommands::setInfo)),
              subcommand("REPLY", "3.2.0")
                  .args(ACTION)
                  .summary("Turns this connection's replies on or off, or skips the next one.")
                  .handler(setting(ClientCommands::setReplies)),
              subcommand("NO-TOUCH", "7.2.0")
                  .args(ENABLED)
                  .summary(
                      "Sets whether this connection's commands leave keys' recency and frequency"
                          + " alone.")
                  .handler(
                      setting((session, call) -> session.noTouch = call.get(ENABLED) == Switch.ON)),
              subcommand("NO-EVICT", "7.0.0")
                  .args(ENABLED)
                  .flags(ADMIN)
                  .summary("Sets whether maxmemory-clients spares this connection.")
                  .handler(
                      setting((session, call) -> session.noEvict = call.get(ENABLED) == Switch.ON)))
          .container();

  public static final List<Command> ALL = List.of(CLIENT);

  private ClientCommands() {}

  /// Starts to declare `CLIENT word`.
  public static CommandBuilder subcommand(String word, String since) {
    return Command.named("CLIENT " + word)
        .acl(CONNECTION)
        .flags(NO_SCRIPT, LOADING, STALE)
        .since(since)
        .complexity("O(1)");
  }

  private static Command.Handler setting(BiConsumer<Session, Call> change) {
    return call -> {
      change.accept(call.session(), call);
      call.reply().ok();
    };
  }

  private static void getName(Call call) {
    if (call.session().name.isEmpty()) {
      call.reply().nil();
    } else {
      call.reply().bulk(call.session().name);
    }
  }

  private static void setInfo(Session session, Call call) {
    if (call.has(LIBRARY_NAME)) {
      session.libraryName =
          HandshakeCommands.printable(call.get(LIBRARY_NAME), call.word(2).text());
    } else {
      session.libraryVersion =
          HandshakeCommands.printable(call.get(LIBRARY_VERSION), call.word(2).text());
    }
  }

  private static void setReplies(Session session, Call call) {
    session.replyMode =
        switch (call.get(ACTION)) {
          case ON -> Session.ReplyMode.ON;
          case OFF -> Session.ReplyMode.OFF;
          case SKIP ->
              session.replyMode == Session.ReplyMode.OFF
                  ? Session.ReplyMode.OFF
                  : Session.ReplyMode.SKIP_NEXT;
        };
  }
}
