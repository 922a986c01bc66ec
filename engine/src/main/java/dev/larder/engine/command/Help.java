package dev.larder.engine.command;

import dev.larder.engine.command.Syntax.Keyword;
import dev.larder.engine.command.Syntax.Omissible;
import dev.larder.engine.command.Syntax.OneOf;
import dev.larder.engine.command.Syntax.Repeated;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The `HELP` of a command that has subcommands, written from their declarations.
final class Help {
  private Help() {}

  static Command of(
      String container, String since, List<AclCategory> categories, List<Command> siblings) {
    return Command.named(container + " HELP")
        .acl(categories.toArray(AclCategory[]::new))
        .flags(CommandFlag.LOADING, CommandFlag.STALE)
        .since(since)
        .complexity("O(1)")
        .summary("Lists these subcommands.")
        .handler(call -> reply(call, container, siblings));
  }

  static String usage(Command command) {
    String name = command.name().toUpperCase(Locale.ROOT).replace('|', ' ');
    return (name + " " + spell(command.syntax(), " ")).strip();
  }

  private static void reply(Call call, String container, List<Command> siblings) {
    call.reply().array(2L * siblings.size() + 3);
    call.reply().simple(container + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
    for (Command command : Stream.concat(siblings.stream(), Stream.of(call.command())).toList()) {
      call.reply().simple(usage(command).substring(container.length() + 1));
      call.reply().simple("    " + command.summary());
    }
  }

  private static String spell(List<? extends Syntax> parts, String separator) {
    return parts.stream().map(Help::spell).collect(Collectors.joining(separator));
  }

  private static String spell(Syntax part) {
    return switch (part) {
      case Flag flag -> flag.word();
      case ChoiceArg<?> choice -> "(" + String.join(" | ", choice.words()) + ")";
      case Arg arg -> "<" + arg.name() + ">";
      case Omissible(OneOf oneOf) -> "[" + spell(oneOf.options(), " | ") + "]";
      case Omissible omissible -> "[" + spell(omissible.part()) + "]";
      case OneOf oneOf -> "(" + spell(oneOf.options(), " | ") + ")";
      case Syntax.Operations operations -> "[" + spell(operations.kinds(), " | ") + " ...]";
      case Keyword keyword -> keyword.word() + " " + spell(keyword.values(), " ");
      case Syntax.Sequence sequence -> spell(sequence.parts(), " ");
      case Repeated repeated -> spell(repeated.values(), " ") + " ...";
    };
  }
}
