package dev.larder.engine.acl;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.resp.RespWriter;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// `ACL` and those of its subcommands that need no file.
public final class AclCommands {
  private static final BytesArg NAME = Arg.string("username");
  private static final BytesArg RULE = Arg.string("rule");
  private static final BytesArg CATEGORY = Arg.string("category");
  private static final BytesArg COMMAND = Arg.string("command");
  private static final Flag RESET = Arg.flag("RESET");
  private static final LongArg COUNT = Arg.integer("count");
  private static final LongArg BITS =
      Arg.integer("bits")
          .between(
              1,
              4096,
              "ACL GENPASS argument must be the number of bits for the output password, a positive"
                  + " number up to 4096");

  private static final int NAME_WORD = 2;
  private static final int DEFAULT_LOG_COUNT = 10;
  private static final int DEFAULT_PASSWORD_BITS = 256;

  private final AccessControl access;
  private final Users users;
  private final CommandTable table;
  private final RefusalLog log;

  AclCommands(AccessControl access, CommandTable table, RefusalLog log) {
    this.access = access;
    this.table = table;
    this.log = log;
    users = access.users();
  }

  /// Starts to declare a subcommand.
  public static CommandBuilder subcommand(String word, String complexity) {
    return Command.named("ACL " + word)
        .flags(NO_SCRIPT, LOADING, STALE)
        .since("6.0.0")
        .complexity(complexity);
  }

  List<Command> all() {
    return List.of(
        Command.named("ACL")
            .since("6.0.0")
            .complexity("Depends on the subcommand")
            .summary("Manages users and their permissions.")
            .subcommands(
                subcommand("CAT", "O(commands)")
                    .args(optional(CATEGORY))
                    .onMismatch(Command.Mismatch.SEE_HELP)
                    .summary("Names the categories, or the commands in one.")
                    .handler(this::categories),
                subcommand("DELUSER", "O(users + clients)")
                    .args(repeated(NAME))
                    .flags(ADMIN)
                    .summary("Removes users, and closes their connections.")
                    .handler(this::delete),
                subcommand("DRYRUN", "O(rules)")
                    .args(NAME, COMMAND, optional(repeated(Arg.string("arg"))))
                    .flags(ADMIN)
                    .since("7.0.0")
                    .summary("Says whether a user may make a request, without running it.")
                    .handler(this::dryRun),
                subcommand("GENPASS", "O(1)")
                    .args(optional(BITS))
                    .onMismatch(Command.Mismatch.SEE_HELP)
                    .summary("Makes up a password in hexadecimal, of 256 bits unless told.")
                    .handler(AclCommands::generatePassword),
                subcommand("GETUSER", "O(rules)")
                    .args(NAME)
                    .flags(ADMIN)
                    .summary("Describes a user, part by part.")
                    .handler(this::describe),
                subcommand("LIST", "O(rules)")
                    .flags(ADMIN)
                    .summary("Describes every user, as a line of an ACL file.")
                    .handler(call -> write(users.all().stream().map(User::line), call.reply())),
                subcommand("LOG", "O(entries)")
                    .args(optional(RESET), optional(COUNT))
                    .onMismatch(Command.Mismatch.SEE_HELP)
                    .flags(ADMIN)
                    .summary("Lists the latest refusals and failed logins, or forgets them.")
                    .handler(this::log),
                subcommand("SETUSER", "O(rules + users + clients)")
                    .args(NAME, optional(repeated(RULE)))
                    .flags(ADMIN)
                    .summary("Applies all of the rules, or none, to a user, which may be new.")
                    .handler(this::set),
                subcommand("USERS", "O(users)")
                    .flags(ADMIN)
                    .summary("Names the users.")
                    .handler(call -> write(users.all().stream().map(User::name), call.reply())),
                subcommand("WHOAMI", "O(1)")
                    .summary("Names this connection's user.")
                    .handler(call -> call.reply().bulk(call.session().user)))
            .container());
  }

  private void categories(Call call) {
    if (!call.has(CATEGORY)) {
      write(
          Stream.of(AclCategory.values()).map(category -> category.name().toLowerCase(Locale.ROOT)),
          call.reply());
      return;
    }
    String name = call.get(CATEGORY).text(128);
    AclCategory category =
        CommandRules.category(name)
            .orElseThrow(() -> new CommandException("Unknown category '" + name + "'"));
    write(
        table
            .withSubcommands()
            .filter(command -> command.categories().contains(category))
            .map(Command::name),
        call.reply());
  }

  private void set(Call call) {
    redactFrom(call, NAME_WORD);
    List<String> rules = call.words().subList(NAME_WORD + 1, call.wordCount());
    try {
      access.administer(call, () -> users.set(call.get(NAME).text(), rules));
    } catch (RuleException e) {
      String place = e.rule().isEmpty() ? "" : "Error in ACL SETUSER modifier '" + e.rule() + "': ";
      throw new CommandException(place + e.reason());
    }
    call.reply().ok();
  }

  private void delete(Call call) {
    redactFrom(call, NAME_WORD);
    List<String> names = call.words().subList(NAME_WORD, call.wordCount());
    if (names.contains(Session.DEFAULT_USER)) {
      throw new CommandException("The 'default' user cannot be removed");
    }
    access.administer(call, () -> call.reply().integer(users.remove(names)));
  }

  private void describe(Call call) {
    redactFrom(call, NAME_WORD);
    User user = users.find(call.get(NAME).text());
    RespWriter reply = call.reply();
    if (user == null) {
      reply.nil();
      return;
    }
    reply.map(6);
    reply.bulk("flags");
    reply.set(user.flags().size());
    user.flags().forEach(reply::bulk);
    reply.bulk("passwords");
    write(user.passwords().digests().stream(), reply);
    writeParts(user.selectors().getFirst(), reply);
    reply.bulk("selectors");
    reply.array(user.selectors().size() - 1L);
    for (Selector selector : user.selectors().subList(1, user.selectors().size())) {
      reply.map(3);
      writeParts(selector, reply);
    }
  }

  private static void writeParts(Selector selector, RespWriter reply) {
    Stream.of(
            "commands",
            selector.commands(),
            "keys",
            selector.keys(),
            "channels",
            selector.channels())
        .forEach(part -> reply.bulk(part.toString()));
  }

  private void dryRun(Call call) {
    int start = NAME_WORD + 1;
    // The request might be one with a password.
    redactFrom(call, start + 1);
    User user = users.find(call.get(NAME).text());
    if (user == null) {
      throw new CommandException("User '" + call.get(NAME) + "' not found");
    }
    Command command = table.find(call, start);
    if (command == null) {
      throw new CommandException("Command '" + call.get(COMMAND) + "' not found");
    }
    if (!command.accepts(call.wordCount() - start)) {
      throw CommandException.wrongArity(command);
    }
    Refusal refusal = user.check(call, start, command);
    if (refusal == null) {
      call.reply().ok();
    } else {
      call.reply().bulk(refusal.full(user.name(), command, call));
    }
  }

  private void log(Call call) {
    if (call.wordCount() > 3) {
      throw CommandException.subcommandSyntax(call);
    }
    if (call.has(RESET)) {
      log.clear();
      call.reply().ok();
    } else {
      log.write(call.getOr(COUNT, DEFAULT_LOG_COUNT), call.now(), call.reply());
    }
  }

  /// The engine's own randomness can be predicted from what `RANDOMKEY` and its kin reveal.
  private static void generatePassword(Call call) {
    int digits = Math.ceilDiv((int) call.getOr(BITS, DEFAULT_PASSWORD_BITS), 4);
    byte[] secret = new byte[Math.ceilDiv(digits, 2)];
    new SecureRandom().nextBytes(secret);
    call.reply().bulk(HexFormat.of().formatHex(secret).substring(0, digits));
  }

  private static void redactFrom(Call call, int word) {
    IntStream.range(word, call.wordCount()).forEach(call::redact);
  }

  private static void write(Stream<String> texts, RespWriter reply) {
    List<String> all = texts.toList();
    reply.array(all.size());
    all.forEach(reply::bulk);
  }
}
