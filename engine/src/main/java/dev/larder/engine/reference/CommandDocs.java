package dev.larder.engine.reference;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyList;
import dev.larder.engine.command.KeyOption;
import dev.larder.engine.command.KeySpec;
import dev.larder.engine.command.Syntax;
import dev.larder.resp.RespWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/// Writes commands as `COMMAND DOCS` gives them. `redis-cli` makes its help and hints from this.
final class CommandDocs {
  /// A part of a command's syntax, in Redis's terms. `token` is empty if no fixed word starts it.
  private record Argument(
      String name,
      String type,
      String token,
      List<String> flags,
      int keySpec,
      List<Argument> parts) {
    static Argument group(String name, String type, Stream<Argument> parts) {
      return new Argument(name, type, "", List.of(), -1, parts.toList());
    }

    Argument after(String word) {
      return new Argument(name, type, word, flags, keySpec, parts);
    }

    Argument flagged(String flag) {
      return new Argument(
          name,
          type,
          token,
          Stream.concat(Stream.of(flag), flags.stream()).toList(),
          keySpec,
          parts);
    }
  }

  private final CommandTable table;
  private final RespWriter reply;

  CommandDocs(CommandTable table, RespWriter reply) {
    this.table = table;
    this.reply = reply;
  }

  void write(List<Command> commands) {
    reply.map(commands.size());
    commands.forEach(this::writeCommand);
  }

  private void writeCommand(Command command) {
    var fields = new LinkedHashMap<String, Runnable>();
    fields.put("summary", () -> reply.bulk(command.summary()));
    fields.put("since", () -> reply.bulk(command.since()));
    fields.put("group", () -> reply.bulk(table.groupOf(command)));
    fields.put("complexity", () -> reply.bulk(command.complexity()));
    if (!command.syntax().isEmpty()) {
      fields.put("arguments", () -> writeArguments(arguments(command, command.syntax()).toList()));
    }
    if (!command.subcommands().isEmpty()) {
      fields.put("subcommands", () -> write(command.subcommands()));
    }
    reply.bulk(command.name());
    writeMap(fields);
  }

  private void writeArguments(List<Argument> arguments) {
    reply.array(arguments.size());
    arguments.forEach(this::writeArgument);
  }

  private void writeArgument(Argument argument) {
    var fields = new LinkedHashMap<String, Runnable>();
    fields.put("name", () -> reply.bulk(argument.name));
    fields.put("type", () -> reply.bulk(argument.type));
    if (argument.parts.isEmpty()) {
      fields.put("display_text", () -> reply.bulk(argument.name));
    }
    if (argument.keySpec >= 0) {
      fields.put("key_spec_index", () -> reply.integer(argument.keySpec));
    }
    if (!argument.token.isEmpty()) {
      fields.put("token", () -> reply.bulk(argument.token));
    }
    if (!argument.flags.isEmpty()) {
      fields.put("flags", () -> CommandInfo.writeSet(argument.flags.stream(), reply));
    }
    if (!argument.parts.isEmpty()) {
      fields.put("arguments", () -> writeArguments(argument.parts));
    }
    writeMap(fields);
  }

  private void writeMap(Map<String, Runnable> fields) {
    reply.map(fields.size());
    fields.forEach(
        (name, value) -> {
          reply.bulk(name);
          value.run();
        });
  }

  private static Stream<Argument> arguments(Command command, List<? extends Syntax> parts) {
    return parts.stream().map(part -> argument(command, part));
  }

  private static Argument argument(Command command, Syntax part) {
    return switch (part) {
      case Flag flag -> value(command, flag).after(flag.word());
      case ChoiceArg<?> choice ->
          Argument.group(
              choice.name(),
              choice.type(),
              arguments(command, choice.words().stream().map(Arg::flag).toList()));
      case Arg arg -> value(command, arg);
      case Syntax.Omissible omissible -> argument(command, omissible.part()).flagged("optional");
      case Syntax.OneOf oneOf ->
          Argument.group(oneOf.name(), "oneof", arguments(command, oneOf.options()));
      case Syntax.Keyword keyword ->
          sequence(command, keyword.word().toLowerCase(Locale.ROOT), keyword.values())
              .after(keyword.word());
      case Syntax.Operations operations ->
          Argument.group(operations.name(), "oneof", arguments(command, operations.kinds()))
              .flagged("multiple")
              .flagged("optional");
      case Syntax.Sequence sequence ->
          Argument.group(sequence.name(), "block", arguments(command, sequence.parts()));
      case Syntax.Repeated repeated ->
          sequence(command, repeated.name(), repeated.values()).flagged("multiple");
    };
  }

  private static Argument sequence(Command command, String name, List<Arg> values) {
    return values.size() == 1
        ? argument(command, values.getFirst())
        : Argument.group(name, "block", arguments(command, values));
  }

  private static Argument value(Command command, Arg arg) {
    int keySpec =
        Stream.<Arg>concat(
                command.keySpecs().stream().map(KeySpec::arg),
                Stream.concat(
                    command.keyOptions().stream().map(KeyOption::arg),
                    command.keyList().stream().map(KeyList::arg)))
            .toList()
            .indexOf(arg);
    return new Argument(arg.name(), arg.type(), "", List.of(), keySpec, List.of());
  }
}
