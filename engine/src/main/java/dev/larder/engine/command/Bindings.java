package dev.larder.engine.command;

import dev.larder.engine.command.Grammar.Option;
import dev.larder.engine.command.Grammar.Options;
import dev.larder.engine.command.Grammar.Step;
import dev.larder.engine.command.Grammar.Values;
import dev.larder.store.Bytes;
import dev.larder.store.Token;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Matches the words after a call's leading arguments with its [Grammar], and remembers where each
/// argument was found. One object serves call after call.
final class Bindings {
  static final int MISSING = -1;

  private static final int MOST_ARGS = 64;

  private final @Nullable Arg[] args = new Arg[MOST_ARGS];
  private final int[] firstWords = new int[MOST_ARGS];
  private final int[] strides = new int[MOST_ARGS];
  private final int[] counts = new int[MOST_ARGS];
  private int size;

  /// The [Arg#bit] of each argument that was given, which answers most questions about the others
  /// at once.
  private long maybeGiven;

  /// How many of the arguments come before any operation.
  private int fixedSize;

  private int firstOperationWord;
  private int nextOperationWord;
  private boolean optionRepeated;

  /// @throws CommandException if the words do not fit
  void match(Call call, Grammar grammar) {
    size = 0;
    maybeGiven = 0;
    optionRepeated = false;
    int word = grammar.nameWords + grammar.leading.length;
    if (word == call.wordCount()) {
      // The arity was right, so every step is optional.
      leaveOperations(call, word);
      return;
    }
    for (Step step : grammar.steps) {
      if (step instanceof Options options) {
        word = matchOptions(call, options, word);
      } else if (step instanceof Values values) {
        word = matchValues(call, values, word);
      } else {
        word = leaveOperations(call, word);
      }
    }
    if (word < call.wordCount()) {
      throw call.command().mismatch(call, word);
    }
  }

  boolean isOptionRepeated() {
    return optionRepeated;
  }

  /// Binds the values of the next operation in place of the last one's. After the last it returns
  /// false, and starts over.
  boolean matchNext(Call call, Syntax.Operations operations) {
    size = fixedSize;
    int word = nextOperationWord;
    if (word == call.wordCount()) {
      nextOperationWord = firstOperationWord;
      return false;
    }
    Bytes name = call.word(word);
    for (int kind = 0; kind < operations.kinds().size(); kind++) {
      Syntax.Keyword keyword = operations.kinds().get(kind);
      List<Arg> values = keyword.values();
      if (name.is(keyword.word()) && word + values.size() < call.wordCount()) {
        for (int i = 0; i < values.size(); i++) {
          bind(values.get(i), word + 1 + i, 0, 1);
        }
        nextOperationWord = word + 1 + values.size();
        return true;
      }
    }
    throw call.command().mismatch(call, word);
  }

  /// How often an argument was given.
  int count(Arg arg) {
    int index = indexOf(arg);
    return index == MISSING ? 0 : counts[index];
  }

  /// The word at which an argument was given for the `n`th time.
  int word(Arg arg, int n) {
    int index = indexOf(arg);
    if (index == MISSING) {
      throw new IllegalStateException("The argument '" + arg.name() + "' was not given");
    }
    return firstWords[index] + Objects.checkIndex(n, counts[index]) * strides[index];
  }

  private int leaveOperations(Call call, int word) {
    fixedSize = size;
    firstOperationWord = word;
    nextOperationWord = word;
    return call.wordCount();
  }

  private int matchValues(Call call, Values step, int word) {
    int width = step.values().length;
    int words = call.wordCount() - step.wordsAfter() - word;
    int fitting = width == 1 ? words : words / width;
    LongArg count = step.count();
    long times = count == null ? Math.min(fitting, step.most()) : count.parse(call.word(word - 1));
    if (times > fitting || times < step.least()) {
      throw call.command().mismatch(call, call.wordCount());
    }
    for (int i = 0; i < width; i++) {
      bind(step.values()[i], word + i, width, (int) times);
    }
    return word + (int) times * width;
  }

  private int matchOptions(Call call, Options step, int firstWord) {
    int word = firstWord;
    long groupsGiven = 0;
    long optionsGiven = 0;
    while (word < call.wordCount()) {
      int index = find(step.options(), call.word(word));
      if (index == MISSING) {
        break;
      }
      Option option = step.options()[index];
      boolean excluded =
          (groupsGiven & (1L << option.group())) != 0 && (optionsGiven & (1L << index)) == 0;
      if (excluded || word + option.values().length >= call.wordCount()) {
        throw call.command().mismatch(call, word);
      }
      groupsGiven |= 1L << option.group();
      optionRepeated |= (optionsGiven & (1L << index)) != 0;
      optionsGiven |= 1L << index;
      word = bind(call, option, word);
      if (step.endsWithLast() && index == step.options().length - 1) {
        break;
      }
    }
    if ((step.requiredGroups() & ~groupsGiven) != 0) {
      throw call.command().mismatch(call, word);
    }
    return word;
  }

  private int bind(Call call, Option option, int word) {
    if (option.flag() != null) {
      bind(option.flag(), word, 0, 1);
    }
    for (int i = 0; i < option.values().length; i++) {
      Arg value = option.values()[i];
      if (value instanceof LongArg number && !number.isCheckedLate()) {
        number.parse(call.word(word + 1 + i));
      }
      bind(value, word + 1 + i, 0, 1);
    }
    return word + 1 + option.values().length;
  }

  private void bind(Arg arg, int firstWord, int stride, int count) {
    int index = indexOf(arg);
    if (index == MISSING) {
      index = size++;
    }
    args[index] = arg;
    maybeGiven |= arg.bit;
    firstWords[index] = firstWord;
    strides[index] = stride;
    counts[index] = count;
  }

  @SuppressWarnings("ReferenceEquality")
  private int indexOf(Arg arg) {
    if ((maybeGiven & arg.bit) == 0) {
      return MISSING;
    }
    for (int i = 0; i < size; i++) {
      if (args[i] == arg) {
        return i;
      }
    }
    return MISSING;
  }

  private static int find(Option[] options, Bytes word) {
    long head = Token.headOf(word);
    for (int i = 0; i < options.length; i++) {
      if (options[i].word().matches(word, head)) {
        return i;
      }
    }
    return MISSING;
  }
}
