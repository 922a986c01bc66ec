package dev.larder.engine.command;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Declares a [Command]. [#handler] or [#container] finishes it.
public final class CommandBuilder {
  final String name;
  final EnumSet<CommandFlag> flags = EnumSet.noneOf(CommandFlag.class);
  List<Syntax> syntax = List.of();

  String since = "";
  String complexity = "";
  String summary = "";
  boolean replayedAsChanges;
  boolean brief;
  @Nullable BytesArg lookedUp;
  boolean looksInside;
  boolean unqueued;
  @Nullable ToLongFunction<Call> flagsPerRequest;
  OptionalInt arity = OptionalInt.empty();
  Command.Mismatch mismatch = (_, _) -> CommandException.syntax();

  private List<AclCategory> categories = List.of();
  private List<Command> subcommands = List.of();

  CommandBuilder(String name) {
    this.name = name;
  }

  public CommandBuilder args(Syntax... parts) {
    syntax = List.of(parts);
    return this;
  }

  /// States the arity where it is stricter than the syntax implies.
  public CommandBuilder arity(int words) {
    arity = OptionalInt.of(words);
    return this;
  }

  /// The categories besides those that the flags imply.
  public CommandBuilder acl(AclCategory... declared) {
    categories = List.of(declared);
    return this;
  }

  public CommandBuilder flags(CommandFlag... declared) {
    flags.addAll(List.of(declared));
    return this;
  }

  /// The version of Redis, or of Valkey, that brought the command.
  public CommandBuilder since(String version) {
    since = version;
    return this;
  }

  public CommandBuilder complexity(String bound) {
    complexity = bound;
    return this;
  }

  public CommandBuilder summary(String sentence) {
    summary = sentence;
    return this;
  }

  /// Puts the command's changes in the effect stream in place of its request: for one that would
  /// not do the same if it ran later or on another server, or that can fail half way.
  public CommandBuilder replayedAsChanges() {
    replayedAsChanges = true;
    return this;
  }

  /// Lets each request of the right arity have [flags][Command#flagBits] of its own when it is
  /// admitted, as a script declares them.
  public CommandBuilder flagsPerRequest(ToLongFunction<Call> flagBits) {
    flagsPerRequest = flagBits;
    return this;
  }

  /// Makes the command run at once inside a transaction, where others are queued.
  public CommandBuilder unqueued() {
    unqueued = true;
    return this;
  }

  /// Says that the command is quick whenever its request and its reply are short, as one of `O(1)`
  /// is. It is then seldom timed.
  public CommandBuilder brief() {
    brief = true;
    return this;
  }

  /// Says that the command looks up each occurrence of this member in its keys, so that a batch can
  /// prefetch them.
  public CommandBuilder looksUp(BytesArg member) {
    lookedUp = member;
    return this;
  }

  /// As [#looksUp], for a command that changes no other member, and no member's deadline but to
  /// clear it. It need not wait while a snapshot saves a large collection.
  public CommandBuilder changesOnly(BytesArg member) {
    return looksUp(member).flags(CommandFlag.MEMBERWISE);
  }

  /// As [#looksUp], for a command that names no member.
  public CommandBuilder looksInside() {
    looksInside = true;
    return this;
  }

  /// Replaces `syntax error` as the answer to words that do not fit.
  public CommandBuilder onMismatch(Command.Mismatch error) {
    mismatch = error;
    return this;
  }

  /// Adds subcommands, which gain a `HELP` that lists them.
  public CommandBuilder subcommands(Command... declared) {
    subcommands = List.of(declared);
    return this;
  }

  public Command handler(Command.Handler handler) {
    return build(handler, false);
  }

  /// Finishes a command that does nothing without a subcommand.
  public Command container() {
    return build(
        call -> {
          throw CommandException.wrongArity(call.command());
        },
        true);
  }

  List<Command> withHelp(List<Command> siblings) {
    if (siblings.isEmpty()) {
      return siblings;
    }
    return Stream.concat(siblings.stream(), Stream.of(Help.of(name, since, categories, siblings)))
        .toList();
  }

  /// A container does nothing itself, so the categories that it declares are only for its `HELP`.
  Set<AclCategory> allCategories(boolean isContainer) {
    var all = EnumSet.of(flags.contains(CommandFlag.FAST) ? AclCategory.FAST : AclCategory.SLOW);
    all.addAll(isContainer ? List.of() : categories);
    if (flags.contains(CommandFlag.WRITE)) {
      all.add(AclCategory.WRITE);
    }
    if (flags.contains(CommandFlag.READ_ONLY) && !flags.contains(CommandFlag.RUNS_SCRIPT)) {
      all.add(AclCategory.READ);
    }
    if (flags.contains(CommandFlag.PUBSUB)) {
      all.add(AclCategory.PUBSUB);
    }
    if (flags.contains(CommandFlag.BLOCKING)) {
      all.add(AclCategory.BLOCKING);
    }
    if (flags.contains(CommandFlag.ADMIN)) {
      all.addAll(List.of(AclCategory.ADMIN, AclCategory.DANGEROUS));
    }
    return Collections.unmodifiableSet(all);
  }

  private Command build(Command.Handler handler, boolean needsSubcommand) {
    if (since.isEmpty() || complexity.isEmpty() || summary.isEmpty()) {
      throw new IllegalStateException(name + " needs its since, complexity and summary");
    }
    return new Command(this, handler, needsSubcommand, subcommands);
  }
}
