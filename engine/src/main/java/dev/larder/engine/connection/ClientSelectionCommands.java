package dev.larder.engine.connection;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.engine.connection.ClientCommands.subcommand;

import dev.larder.engine.acl.Users;
import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.store.Bytes;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The subcommands of `CLIENT` that pick connections, to describe or to close them.
public final class ClientSelectionCommands {
  private enum YesOrNo {
    YES,
    NO
  }

  private static final BytesArg TYPE = Arg.string("client-type");
  private static final Flag BY_ID = Arg.flag("ID");
  private static final LongArg LISTED_ID =
      Arg.integer("client-id").failingWith("Invalid client ID");
  private static final LongArg KILLED_ID =
      Arg.integer("client-id")
          .between(1, Long.MAX_VALUE)
          .failingWith("client-id should be greater than 0");
  private static final BytesArg USER = Arg.string("username");
  private static final BytesArg ADDRESS = Arg.string("ip:port");
  private static final BytesArg LOCAL_ADDRESS = Arg.string("ip:port");
  private static final BytesArg LONE_ADDRESS = Arg.string("ip:port");
  private static final ChoiceArg<YesOrNo> SKIP_ME = Arg.choice("skipme", YesOrNo.class);
  private static final LongArg MAX_AGE =
      Arg.integer("maxage")
          .failingWith("maxage is not an integer or out of range")
          .between(1, Long.MAX_VALUE, "maxage should be greater than 0");

  private final ClientReports reports;

  private final Users users;

  public ClientSelectionCommands(ClientReports reports, Users users) {
    this.users = users;
    this.reports = reports;
  }

  public List<Command> all() {
    return List.of(
        subcommand("INFO", "6.2.0")
            .summary("Describes this connection in one line.")
            .handler(call -> call.reply().verbatim(reports.line(call.session(), call.now()))),
        subcommand("LIST", "2.4.0")
            .args(optional(after("TYPE", TYPE)), optional(BY_ID), optional(repeated(LISTED_ID)))
            .flags(ADMIN)
            .complexity("O(clients)")
            .summary(
                "Describes every connection, or those of a type or with the given numbers, a line"
                    + " for each.")
            .handler(this::list),
        subcommand("KILL", "2.4.0")
            .args(
                optional(after("ID", KILLED_ID)),
                optional(after("TYPE", TYPE)),
                optional(after("USER", USER)),
                optional(after("ADDR", ADDRESS)),
                optional(after("LADDR", LOCAL_ADDRESS)),
                optional(after("SKIPME", SKIP_ME)),
                optional(after("MAXAGE", MAX_AGE)),
                optional(LONE_ADDRESS))
            .arity(-3)
            .flags(ADMIN)
            .complexity("O(clients)")
            .summary(
                "Closes the connections that pass all the filters, or the one from an address that"
                    + " is given alone.")
            .handler(this::kill));
  }

  private void list(Call call) {
    if (call.has(BY_ID) != call.has(LISTED_ID) || (call.has(BY_ID) && call.has(TYPE))) {
      throw CommandException.syntax();
    }
    Stream<Session> listed = ofType(call);
    if (call.has(BY_ID)) {
      Map<Long, Session> byId =
          listed.collect(Collectors.toMap(session -> session.id, session -> session));
      listed =
          IntStream.range(0, call.count(LISTED_ID))
              .boxed()
              .flatMap(n -> Stream.ofNullable(byId.get(call.get(LISTED_ID, n))));
    }
    call.reply()
        .verbatim(
            listed.map(session -> reports.line(session, call.now())).collect(Collectors.joining()));
  }

  private void kill(Call call) {
    if (call.wordCount() > 3) {
      call.reply().integer(close(call, ofType(call).filter(filters(call))));
      return;
    }
    String address = call.word(2).text();
    if (close(call, reports.open().filter(session -> session.link.remoteAddress().equals(address)))
        == 0) {
      throw new CommandException("No such client");
    }
    call.reply().ok();
  }

  private Predicate<Session> filters(Call call) {
    if (call.has(LONE_ADDRESS)) {
      throw CommandException.syntax();
    }
    if (call.has(USER) && !users.contains(call.get(USER).text())) {
      throw new CommandException("No such user '" + call.get(USER) + "'");
    }
    boolean skipsCaller = !call.has(SKIP_ME) || call.get(SKIP_ME) == YesOrNo.YES;
    return session ->
        !(skipsCaller && session.id == call.session().id)
            && session.id == call.getOr(KILLED_ID, session.id)
            && ClientReports.secondsSince(session.createdAtMillis, call.now())
                >= call.getOr(MAX_AGE, 0)
            && fits(call, USER, session.user)
            && fits(call, ADDRESS, session.link.remoteAddress())
            && fits(call, LOCAL_ADDRESS, session.link.localAddress());
  }

  private static boolean fits(Call call, BytesArg filter, String value) {
    return !call.has(filter) || call.get(filter).text().equals(value);
  }

  private static int close(Call call, Stream<Session> chosen) {
    List<Session> sessions = chosen.toList();
    for (Session session : sessions) {
      if (session.id == call.session().id) {
        session.closeAfterReply();
      } else {
        session.kill();
      }
    }
    return sessions.size();
  }

  private Stream<Session> ofType(Call call) {
    if (!call.has(TYPE)) {
      return reports.open();
    }
    Bytes word = call.get(TYPE);
    ClientType wanted =
        Stream.of(ClientType.values())
            .filter(
                type -> word.is(type.name()) || (type == ClientType.REPLICA && word.is("slave")))
            .findFirst()
            .orElseThrow(() -> new CommandException("Unknown client type '" + word + "'"));
    return reports.open().filter(session -> session.type == wanted);
  }
}
