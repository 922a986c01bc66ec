package dev.larder.engine.command;

import dev.larder.store.Bytes;
import dev.larder.store.Token;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A command's declaration and its handler. Start one with [#named].
public final class Command implements Traits {
  /// Carries out a command and writes its one reply.
  public interface Handler {
    void handle(Call call);
  }

  /// Gives the error for a request that stops fitting its syntax at `word`, which may be one past
  /// its last.
  public interface Mismatch {
    /// For commands that answer any misfit as they do a wrong number of arguments.
    Mismatch WRONG_ARITY = (call, _) -> CommandException.wrongArity(call.command());

    /// For subcommands that answer any misfit by pointing to their container's `HELP`.
    Mismatch SEE_HELP = (call, _) -> CommandException.subcommandSyntax(call);

    /// For a subcommand of at most `mostWords`, the last of which is an option with its own error.
    static Mismatch badLastWord(int mostWords, String error) {
      return (call, _) ->
          call.wordCount() > mostWords
              ? CommandException.subcommandSyntax(call)
              : new CommandException(error);
    }

    CommandException at(Call call, int word);
  }

  private final String name;
  private final int nameHash;
  private final Token token;
  private final List<Syntax> syntax;
  private final Grammar grammar;
  private final Optional<ChannelSpec> channels;
  private final List<KeySpec> keySpecs;
  private final List<KeyOption> keyOptions;
  private final Optional<KeyList> keyList;
  private final int arity;
  private final int soleKeyWord;
  private final long flagBits;
  private final @Nullable ToLongFunction<Call> flagsPerRequest;
  private final Set<AclCategory> categories;
  private final String since;
  private final String complexity;
  private final String summary;
  private final boolean replayedAsChanges;
  private final boolean unqueued;
  private final boolean brief;
  private final @Nullable Lookups lookups;
  private final boolean hasSubcommands;
  private final Mismatch mismatch;
  private final Handler handler;
  private final List<Command> subcommands;

  private final CommandBuilder declared;

  Command(
      CommandBuilder declared,
      Handler handler,
      boolean needsSubcommand,
      List<Command> ownSubcommands) {
    this.declared = declared;
    name = declared.name.toLowerCase(Locale.ROOT).replace(' ', '|');
    String lastWord = name.substring(name.indexOf('|') + 1);
    token = new Token(lastWord);
    nameHash = name.hashCode();
    syntax = declared.syntax;
    grammar = new Grammar(name.equals(lastWord) ? 1 : 2, syntax);
    channels = ChannelSpec.in(grammar);
    keySpecs = List.of(grammar.keys);
    keyOptions = KeyOption.in(syntax, grammar);
    keyList = KeyList.in(syntax, grammar);
    boolean hasSoleKey =
        keySpecs.size() == 1
            && keySpecs.getFirst().extent() == KeySpec.Extent.ONE
            && keyOptions.isEmpty()
            && keyList.isEmpty();
    soleKeyWord = hasSoleKey ? keySpecs.getFirst().first() : 0;
    subcommands = declared.withHelp(ownSubcommands);
    hasSubcommands = !subcommands.isEmpty();
    arity =
        needsSubcommand ? -2 : subcommands.isEmpty() ? declared.arity.orElse(grammar.arity()) : -1;
    flagBits = declared.flags.stream().mapToLong(CommandFlag::bit).sum();
    flagsPerRequest = declared.flagsPerRequest;
    categories = declared.allCategories(needsSubcommand);
    since = declared.since;
    complexity = declared.complexity;
    summary = declared.summary;
    replayedAsChanges = declared.replayedAsChanges;
    unqueued = declared.unqueued;
    lookups =
        declared.lookedUp != null
            ? Lookups.of(declared.lookedUp, syntax, grammar.nameWords)
            : declared.looksInside ? Lookups.UNNAMED : null;
    brief = declared.brief || complexity.equals("O(1)") || complexity.startsWith("O(1) for each");
    mismatch = declared.mismatch;
    this.handler = handler;
  }

  /// Starts to declare the command that a user types as `name`, such as `GET` or `CLIENT LIST`.
  public static CommandBuilder named(String name) {
    return new CommandBuilder(name);
  }

  /// As replies spell it, such as `get` or `client|list`.
  public String name() {
    return name;
  }

  public int nameHash() {
    return nameHash;
  }

  public List<Syntax> syntax() {
    return syntax;
  }

  /// The name and the syntax, as a manual spells them.
  public String usage() {
    return Help.usage(this);
  }

  /// The number of words in a request, negated if there may be more.
  public int arity() {
    return arity;
  }

  public boolean accepts(int wordCount) {
    return arity > 0 ? wordCount == arity : wordCount >= -arity;
  }

  public List<KeySpec> keySpecs() {
    return keySpecs;
  }

  public List<KeyOption> keyOptions() {
    return keyOptions;
  }

  public Optional<KeyList> keyList() {
    return keyList;
  }

  public Optional<ChannelSpec> channels() {
    return channels;
  }

  public boolean is(CommandFlag flag) {
    return (flagBits & flag.bit()) != 0;
  }

  @Override
  public boolean any(CommandFlag flag) {
    return is(flag);
  }

  @Override
  public boolean all(CommandFlag flag) {
    return is(flag);
  }

  public long flagBits() {
    return flagBits;
  }

  /// Its flags in one request, which has the right arity.
  public long flagBitsIn(Call call) {
    return flagsPerRequest == null ? flagBits : flagsPerRequest.applyAsLong(call);
  }

  /// The same, as traits.
  public Traits traitsIn(Call call) {
    return flagsPerRequest == null ? this : new FlagBits(flagBitsIn(call));
  }

  public boolean isUnqueued() {
    return unqueued;
  }

  public Set<AclCategory> categories() {
    return categories;
  }

  public String since() {
    return since;
  }

  public String complexity() {
    return complexity;
  }

  /// Whether it is quick whenever its request and its reply are short.
  public boolean isBrief() {
    return brief;
  }

  public String summary() {
    return summary;
  }

  public boolean isReplayedAsChanges() {
    return replayedAsChanges;
  }

  public boolean hasSubcommands() {
    return hasSubcommands;
  }

  public List<Command> subcommands() {
    return subcommands;
  }

  public @Nullable Command subcommand(Bytes word) {
    long head = Token.headOf(word);
    for (Command subcommand : subcommands) {
      if (subcommand.token.matches(word, head)) {
        return subcommand;
      }
    }
    return null;
  }

  public void handle(Call call) {
    handler.handle(call);
  }

  @Override
  public String toString() {
    return name;
  }

  /// A copy of a command that has subcommands, with more of them.
  Command extendedBy(List<Command> added) {
    Stream<Command> withoutHelp = subcommands.stream().limit(subcommands.size() - 1L);
    return new Command(
        declared, handler, arity == -2, Stream.concat(withoutHelp, added.stream()).toList());
  }

  /// The last word of its name.
  Token token() {
    return token;
  }

  /// Null if the command stays out of its values' blocks, or reads them in no way worth
  /// prefetching.
  @Nullable Lookups lookups() {
    return lookups;
  }

  /// Where its key is if it always has exactly one, or else 0.
  int soleKeyWord() {
    return soleKeyWord;
  }

  Grammar grammar() {
    return grammar;
  }

  CommandException mismatch(Call call, int word) {
    return mismatch.at(call, word);
  }
}
