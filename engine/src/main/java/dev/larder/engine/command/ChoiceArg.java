package dev.larder.engine.command;

import dev.larder.store.Bytes;
import java.util.List;

/// One of a few fixed words in a fixed place, such as `LEFT` or `RIGHT`. They are the names of an
/// enum's constants.
public final class ChoiceArg<E extends Enum<E>> extends Arg {
  private final List<E> choices;

  ChoiceArg(String name, List<E> choices) {
    super(name, "oneof");
    this.choices = choices;
  }

  public List<String> words() {
    return choices.stream().map(Enum::name).toList();
  }

  E parse(Bytes word) {
    for (int i = 0; i < choices.size(); i++) {
      if (word.is(choices.get(i).name())) {
        return choices.get(i);
      }
    }
    throw CommandException.syntax();
  }
}
