package dev.larder.engine.reference;

import static dev.larder.engine.collection.Scans.PATTERN;
import static dev.larder.engine.command.AclCategory.CONNECTION;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static java.util.function.Predicate.not;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.KeyPlace;
import dev.larder.engine.command.KeySpec;
import dev.larder.engine.command.Syntax;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// `COMMAND` and its subcommands.
public final class ReferenceCommands {
  private enum Filter {
    MODULE,
    ACLCAT,
    PATTERN
  }

  private static final BytesArg NAME = Arg.string("command-name");
  private static final BytesArg COMMAND = Arg.string("command");
  private static final Syntax ARGUMENTS = optional(repeated(Arg.string("arg")));
  private static final ChoiceArg<Filter> FILTER = Arg.choice("filter", Filter.class);
  private static final BytesArg VALUE = Arg.string("value");

  /// The words before the request that `GETKEYS` is asked about.
  private static final int OWN_WORDS = 2;

  private final CommandTable table;

  public ReferenceCommands(CommandTable table) {
    this.table = table;
  }

  public List<Command> all() {
    return List.of(
        declare("COMMAND", "2.8.13")
            .summary("Gives the arity, flags and places of keys of every command.")
            .subcommands(
                declare("COMMAND COUNT", "2.8.13")
                    .complexity("O(1)")
                    .summary("Counts the commands.")
                    .handler(call -> call.reply().integer(offered().count())),
                declare("COMMAND DOCS", "7.0.0")
                    .args(optional(repeated(NAME)))
                    .summary("Gives the summary and syntax of the named commands, or of all.")
                    .handler(this::docs),
                declare("COMMAND GETKEYS", "2.8.13")
                    .args(COMMAND, ARGUMENTS)
                    .complexity("O(words)")
                    .summary("Gives the keys in a request.")
                    .handler(call -> keys(call, false)),
                declare("COMMAND GETKEYSANDFLAGS", "7.0.0")
                    .args(COMMAND, ARGUMENTS)
                    .complexity("O(words)")
                    .summary("Gives the keys in a request, and what the command may do with each.")
                    .handler(call -> keys(call, true)),
                declare("COMMAND INFO", "2.8.13")
                    .args(optional(repeated(NAME)))
                    .summary(
                        "Gives the arity, flags and places of keys of the named commands, or of"
                            + " all.")
                    .handler(this::info),
                declare("COMMAND LIST", "7.0.0")
                    .args(optional(after("FILTERBY", FILTER, VALUE)))
                    .summary("Names the commands and subcommands.")
                    .handler(this::list))
            .handler(this::info));
  }

  private static CommandBuilder declare(String name, String since) {
    return Command.named(name)
        .acl(CONNECTION)
        .flags(LOADING, STALE)
        .since(since)
        .complexity("O(commands)");
  }

  private void info(Call call) {
    List<Optional<Command>> commands = named(call);
    call.reply().array(commands.size());
    for (Optional<Command> command : commands) {
      command.ifPresentOrElse(known -> CommandInfo.write(known, call.reply()), call.reply()::nil);
    }
  }

  private void docs(Call call) {
    List<Command> commands = named(call).stream().flatMap(Optional::stream).toList();
    new CommandDocs(table, call.reply()).write(commands);
  }

  private List<Optional<Command>> named(Call call) {
    return call.has(NAME)
        ? IntStream.range(0, call.count(NAME))
            .mapToObj(n -> table.named(call.get(NAME, n).text()).filter(not(table::isRenamed)))
            .toList()
        : offered().map(Optional::of).toList();
  }

  private Stream<Command> offered() {
    return table.groups().keySet().stream().filter(not(table::isRenamed));
  }

  private void list(Call call) {
    List<Command> commands =
        table.withSubcommands().filter(not(table::isRenamed)).filter(filter(call)).toList();
    call.reply().array(commands.size());
    commands.forEach(command -> call.reply().bulk(command.name()));
  }

  private static Predicate<Command> filter(Call call) {
    if (!call.has(FILTER)) {
      return _ -> true;
    }
    Bytes value = call.get(VALUE);
    return switch (call.get(FILTER)) {
      case MODULE -> _ -> false;
      case ACLCAT ->
          command -> command.categories().stream().anyMatch(category -> value.is(category.name()));
      case PATTERN -> {
        var glob = new Glob(value.text().toLowerCase(Locale.ROOT));
        yield command -> glob.matches(command.name());
      }
    };
  }

  private void keys(Call call, boolean withAccess) {
    List<KeyPlace> places = KeyPlace.allIn(call, OWN_WORDS, askedAbout(call));
    RespWriter reply = call.reply();
    reply.array(places.size());
    for (KeyPlace place : places) {
      if (withAccess) {
        reply.array(2);
        reply.bulk(call.word(place.word()));
        CommandInfo.writeAccess(place.arg().access(call, OWN_WORDS), reply);
      } else {
        reply.bulk(call.word(place.word()));
      }
    }
  }

  private Command askedAbout(Call call) {
    Command command = table.find(call, OWN_WORDS);
    if (command == null) {
      throw new CommandException("Invalid command specified");
    }
    if (command.keySpecs().isEmpty() && command.keyList().isEmpty()) {
      throw new CommandException("The command has no key arguments");
    }
    if (!command.accepts(call.wordCount() - OWN_WORDS)) {
      throw new CommandException("Invalid number of arguments specified for command");
    }
    for (KeySpec spec : command.keySpecs()) {
      boolean mayHaveNone = command.accepts(spec.first());
      if (spec.count(call, OWN_WORDS) == 0 && !mayHaveNone) {
        throw new CommandException("Invalid arguments specified for command");
      }
    }
    return command;
  }
}
