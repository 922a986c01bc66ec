package dev.larder.engine.command;

import dev.larder.store.Bytes;
import java.util.List;

/// One of a few fixed words in a fixed place, such as `LEFT` or `RIGHT`. They are the names of an
/// enum's constants.
public final class ChoiceArg<E extends Enum<E>> extends Arg {
  private final List<E> choices;
  private final String error;

  ChoiceArg(String name, List<E> choices, String error) {
    super(name, "oneof");
    this.choices = choices;
    this.error = error;
  }

  /// Gives this error for any other word.
  public ChoiceArg<E> failingWith(String newError) {
    return new ChoiceArg<>(name(), choices, newError);
  }

  public List<String> words() {
    return choices.stream().map(Enum::name).toList();
  }

  /// Reads a word as a value of this argument, or throws its error.
  public E parse(Bytes word) {
    for (int i = 0; i < choices.size(); i++) {
      if (word.is(choices.get(i).name())) {
        return choices.get(i);
      }
    }
    throw new CommandException(error);
  }
}
