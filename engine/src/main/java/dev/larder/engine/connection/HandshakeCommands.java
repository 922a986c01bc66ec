package dev.larder.engine.connection;

import static dev.larder.engine.command.AclCategory.CONNECTION;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_AUTH;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.info.Versions;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.List;
import java.util.stream.IntStream;

/// Commands that authenticate a connection and choose its protocol.
public final class HandshakeCommands {

  private static final BytesArg USER = Arg.string("username");
  private static final BytesArg PASSWORD = Arg.string("password");

  private final Command auth =
      Command.named("AUTH")
          .args(optional(USER), PASSWORD)
          .acl(CONNECTION)
          .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Authenticates this connection.")
          .handler(this::auth);

  private void auth(Call call) {
    IntStream.range(1, call.wordCount()).forEach(call::redact);
    if (!call.has(USER) && !access.defaultUserHasPassword()) {
      throw new CommandException(
          "AUTH <password> called without any password configured for the default user. Are you"
              + " sure your configuration is correct?");
    }
    authenticate(call);
    call.reply().ok();
  }

  private static final LongArg PROTOCOL =
      Arg.integer("protover").failingWith("Protocol version is not an integer or out of range");
  private static final BytesArg NAME = Arg.string("clientname");
  private final Command hello =
      Command.named("HELLO")
          .args(
              optional(PROTOCOL),
              optional(after("AUTH", USER, PASSWORD)),
              optional(after("SETNAME", NAME)))
          .onMismatch(HandshakeCommands::badHelloOption)
          .acl(CONNECTION)
          .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY)
          .since("6.0.0")
          .complexity("O(1)")
          .summary(
              "Chooses RESP2 or RESP3, may authenticate and name this connection, and describes the"
                  + " server.")
          .handler(this::hello);

  private void hello(Call call) {
    for (int word = 2; word < call.wordCount(); word++) {
      if (call.word(word - 1).is("AUTH") || call.word(word - 2).is("AUTH")) {
        call.redact(word);
      }
    }
    int protocol = call.has(PROTOCOL) ? protocol(call.get(PROTOCOL)) : call.reply().protocol();
    Session session = call.session();
    String name = call.has(NAME) ? clientName(call.get(NAME)) : session.name;
    if (call.has(PASSWORD)) {
      authenticate(call);
    }
    if (session.needsAuthentication()) {
      throw new CommandException(
          "NOAUTH",
          "HELLO must be called with the client already authenticated, otherwise the HELLO <proto>"
              + " AUTH <user> <pass> option can be used to authenticate the client and select the"
              + " RESP protocol version at the same time");
    }
    session.name = name;
    call.reply().setProtocol(protocol);
    describeServer(call);
  }

  /// A bad version outranks a bad option.
  private static CommandException badHelloOption(Call call, int word) {
    protocol(PROTOCOL.parse(call.word(1)));
    return new CommandException("Syntax error in HELLO option '" + call.word(word) + "'");
  }

  private final AccessControl access;

  public HandshakeCommands(AccessControl access) {
    this.access = access;
  }

  public List<Command> all() {
    return List.of(auth, hello);
  }

  static String clientName(Bytes word) {
    return printable(word, "Client names");
  }

  /// Checks a word that `CLIENT LIST` will print among others on one line.
  static String printable(Bytes word, String what) {
    String name = word.text();
    if (name.chars().anyMatch(character -> character < '!' || character > '~')) {
      throw new CommandException(what + " cannot contain spaces, newlines or special characters.");
    }
    return name;
  }

  private static int protocol(long version) {
    if (version != 2 && version != 3) {
      throw new CommandException("NOPROTO", "unsupported protocol version");
    }
    return (int) version;
  }

  private void authenticate(Call call) {
    String user = call.has(USER) ? call.get(USER).text() : Session.DEFAULT_USER;
    access.logIn(call, user, call.get(PASSWORD).text());
  }

  private static void describeServer(Call call) {
    RespWriter reply = call.reply();
    reply.map(7);
    List.of("server", "redis", "version", Versions.REDIS, "proto").forEach(reply::bulk);
    reply.integer(reply.protocol());
    reply.bulk("id");
    reply.integer(call.session().id);
    List.of(
            "mode",
            call.settings().mode,
            "role",
            call.keyspace().isFollowing() ? "replica" : "master",
            "modules")
        .forEach(reply::bulk);
    reply.array(0);
  }
}
