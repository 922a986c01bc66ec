package dev.larder.engine.command;

import dev.larder.engine.command.Syntax.Keyword;
import dev.larder.engine.command.Syntax.Omissible;
import dev.larder.engine.command.Syntax.OneOf;
import dev.larder.engine.command.Syntax.Operations;
import dev.larder.engine.command.Syntax.Repeated;
import dev.larder.store.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A command's [Syntax], arranged for parsing: the leading arguments, which have fixed places, and
/// the steps that match the rest. It is made of arrays, since every request walks it.
@SuppressWarnings("ArrayRecordComponent")
final class Grammar {
  /// A stretch of the words after the leading ones.
  sealed interface Step {}

  /// Values by position: `least` to `most` times, leaving `wordsAfter` words for the later steps.
  record Values(Arg[] values, int least, int most, @Nullable LongArg count, int wordsAfter)
      implements Step {}

  /// Options in any order. Each bit of `requiredGroups` is a group of which one must be given.
  record Options(Option[] options, long requiredGroups, boolean endsWithLast) implements Step {}

  /// [Operations] or a [Syntax.Sequence], which are matched as the handler goes.
  record Rest() implements Step {}

  /// `flag` is set if the word stands alone. Two options of one `group` exclude each other.
  record Option(Token word, @Nullable Flag flag, Arg[] values, int group) {}

  final int nameWords;
  final Arg[] leading;
  final Step[] steps;
  final KeySpec[] keys;
  final int leastWords;

  Grammar(int nameWords, List<Syntax> parts) {
    this.nameWords = nameWords;
    leading =
        parts.stream()
            .takeWhile(part -> part instanceof Arg && !isOption(part))
            .toArray(Arg[]::new);
    leastWords = nameWords + leastWords(parts);
    var keySpecs = new ArrayList<KeySpec>();
    for (int i = 0; i < leading.length; i++) {
      if (leading[i] instanceof KeyArg key) {
        keySpecs.add(new KeySpec(key, nameWords + i, 1, KeySpec.Extent.ONE, 0));
      }
    }
    var found = new ArrayList<Step>();
    for (List<Syntax> rest = parts.subList(leading.length, parts.size()); !rest.isEmpty(); ) {
      int options = (int) rest.stream().takeWhile(Grammar::isOption).count();
      List<Syntax> later = rest.subList(Math.max(1, options), rest.size());
      found.add(
          options > 0
              ? options(rest.subList(0, options))
              : values(rest.getFirst(), leastWords(later)));
      rest = later;
    }
    steps = found.toArray(Step[]::new);
    if (steps.length > 0 && steps[0] instanceof Values repeated) {
      addKeySpecs(repeated, keySpecs);
    }
    keys = keySpecs.toArray(KeySpec[]::new);
  }

  boolean leadsWith(Arg arg) {
    for (Arg each : leading) {
      if (each.equals(arg)) {
        return true;
      }
    }
    return false;
  }

  /// As Redis states it: the number of words, negated if there may be more.
  int arity() {
    return steps.length == 0 ? leastWords : -leastWords;
  }

  private void addKeySpecs(Values repeated, List<KeySpec> keySpecs) {
    var extent = repeated.count() == null ? KeySpec.Extent.TO_END : KeySpec.Extent.COUNTED;
    for (int i = 0; i < repeated.values().length; i++) {
      if (repeated.values()[i] instanceof KeyArg key) {
        keySpecs.add(
            new KeySpec(
                key,
                nameWords + leading.length + i,
                repeated.values().length,
                extent,
                repeated.wordsAfter()));
      }
    }
  }

  private static Step values(Syntax part, int wordsAfter) {
    int least = part instanceof Omissible ? 0 : 1;
    return switch (unwrap(part)) {
      case Repeated repeated ->
          new Values(
              repeated.values().toArray(Arg[]::new),
              least,
              Integer.MAX_VALUE,
              repeated.count(),
              wordsAfter);
      case Operations _, Syntax.Sequence _ -> new Rest();
      case Arg arg -> new Values(new Arg[] {arg}, least, 1, null, wordsAfter);
      default -> throw new IllegalArgumentException("Cannot parse " + part);
    };
  }

  private static Options options(List<Syntax> parts) {
    var options = new ArrayList<Option>();
    long requiredGroups = 0;
    for (int group = 0; group < parts.size(); group++) {
      Syntax part = parts.get(group);
      requiredGroups |= part instanceof Omissible ? 0 : 1L << group;
      for (Syntax option :
          unwrap(part) instanceof OneOf oneOf ? oneOf.options() : List.of(unwrap(part))) {
        options.add(
            switch (option) {
              case Flag flag -> new Option(new Token(flag.word()), flag, new Arg[0], group);
              case Keyword keyword ->
                  new Option(
                      new Token(keyword.word()), null, keyword.values().toArray(Arg[]::new), group);
              default -> throw new IllegalArgumentException("Not an option: " + option);
            });
      }
    }
    return new Options(
        options.toArray(Option[]::new), requiredGroups, parts.getLast() instanceof Flag);
  }

  private static boolean isOption(Syntax part) {
    Syntax inner = unwrap(part);
    return inner instanceof Flag || inner instanceof Keyword || inner instanceof OneOf;
  }

  static Syntax unwrap(Syntax part) {
    return part instanceof Omissible omissible ? omissible.part() : part;
  }

  private static int leastWords(List<? extends Syntax> parts) {
    return parts.stream().mapToInt(Grammar::leastWords).sum();
  }

  static int leastWords(Syntax part) {
    return switch (part) {
      case Syntax.Sequence sequence -> leastWords(sequence.parts());
      case Arg _ -> 1;
      case Omissible _, Operations _ -> 0;
      case OneOf oneOf ->
          oneOf.options().stream().mapToInt(Grammar::leastWords).min().orElseThrow();
      case Keyword keyword -> 1 + keyword.values().size();
      case Repeated repeated -> repeated.values().size();
    };
  }
}
