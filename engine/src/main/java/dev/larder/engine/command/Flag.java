package dev.larder.engine.command;

import java.util.Locale;

/// A fixed word that stands alone, such as `NX`.
public final class Flag extends Arg {
  private final String word;

  Flag(String word) {
    super(word.toLowerCase(Locale.ROOT), "pure-token");
    this.word = word;
  }

  public String word() {
    return word;
  }
}
