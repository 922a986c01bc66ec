package dev.larder.engine.acl;

import dev.larder.engine.command.AbsentCommands;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.CommandTable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The `+` and `-` rules of a selector. Of those that concern a command, the last one decides.
final class CommandRules {
  /// @param name a command or subcommand, or a category after `@`
  /// @param firstArgument what the command's first argument must be; empty for anything
  private record Rule(boolean allows, String name, String firstArgument) {
    boolean concerns(Command command) {
      return name.equals(command.name())
          || command.categories().stream()
              .anyMatch(category -> name.equalsIgnoreCase("@" + category.name()));
    }

    String target() {
      return firstArgument.isEmpty() ? name : name + "|" + firstArgument;
    }
  }

  /// What the rules come to for one command.
  private record Grant(boolean always, List<String> firstArguments) {}

  private final CommandTable table;
  private final List<Rule> rules = new ArrayList<>();
  private final IdentityHashMap<Command, Grant> grants = new IdentityHashMap<>();
  private boolean allowsByDefault;

  CommandRules(CommandTable table) {
    this.table = table;
  }

  CommandRules(CommandRules original) {
    this(original.table);
    rules.addAll(original.rules);
    allowsByDefault = original.allowsByDefault;
  }

  static Optional<AclCategory> category(String name) {
    return Stream.of(AclCategory.values())
        .filter(category -> category.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /// @param target what follows the sign, in lower case
  void add(boolean allows, String target) {
    if (target.equals("@all")) {
      rules.clear();
      allowsByDefault = allows;
      return;
    }
    Rule rule = parse(allows, target);
    rules.removeIf(old -> old.target().equals(target) || old.target().startsWith(target + "|"));
    rules.add(rule);
  }

  boolean allowsEverything() {
    return allowsByDefault && rules.stream().allMatch(Rule::allows);
  }

  /// Whether a command is allowed whatever its arguments.
  boolean allowsAlways(String name) {
    return grantFor(table.named(name).orElseThrow()).always();
  }

  /// Whether the request that starts at word `start` of a call is allowed.
  boolean allows(Call call, int start, Command command) {
    Grant grant = grants.get(command);
    if (grant == null) {
      grant = grantFor(command);
      grants.put(command, grant);
    }
    return grant.always()
        || (call.wordCount() > start + 1
            && grant.firstArguments().stream()
                .anyMatch(call.word(start + 1).text()::equalsIgnoreCase));
  }

  @Override
  public String toString() {
    return (allowsByDefault ? "+@all" : "-@all")
        + rules.stream()
            .map(rule -> (rule.allows() ? " +" : " -") + rule.target())
            .collect(Collectors.joining());
  }

  private Rule parse(boolean allows, String target) {
    boolean declared =
        target.startsWith("@")
            ? category(target.substring(1)).isPresent()
            : table.named(target).isPresent();
    if (declared || AbsentCommands.include(target)) {
      return new Rule(allows, target, "");
    }
    int bar = target.lastIndexOf('|');
    Command command = allows && bar > 0 ? table.named(target.substring(0, bar)).orElse(null) : null;
    if (command == null) {
      throw unknown();
    }
    if (command.name().contains("|")) {
      throw new RuleException("Allowing first-arg of a subcommand is not supported");
    }
    String argument = target.substring(bar + 1);
    if (argument.isEmpty() || !Selector.isOneWord(argument)) {
      throw RuleException.syntax();
    }
    // To Redis, the word after DEBUG is only an argument, so rules name some that Larder lacks.
    if (command.hasSubcommands() && !command.is(CommandFlag.PROTECTED)) {
      throw unknown();
    }
    return new Rule(true, command.name(), argument);
  }

  private static RuleException unknown() {
    return new RuleException("Unknown command or category name in ACL");
  }

  private Grant grantFor(Command command) {
    Command container = table.named(command.name().split("\\|", 2)[0]).orElseThrow();
    boolean allowed = allowsByDefault;
    var firstArguments = new ArrayList<String>();
    for (Rule rule : rules) {
      if (!rule.concerns(command) && !rule.concerns(container)) {
        continue;
      }
      if (rule.firstArgument().isEmpty()) {
        allowed = rule.allows();
        firstArguments.clear();
      } else {
        firstArguments.add(rule.firstArgument());
      }
    }
    return new Grant(allowed || command.is(CommandFlag.NO_AUTH), firstArguments);
  }
}
