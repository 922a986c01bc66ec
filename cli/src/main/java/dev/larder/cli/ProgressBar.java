package dev.larder.cli;

import java.io.Console;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Optional;

/// A line that a terminal redraws. Other outputs get only its last state.
final class ProgressBar {
  private static final int WIDTH = 40;
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintStream out;
  private final boolean onTerminal =
      Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();

  ProgressBar(PrintStream out) {
    this.out = out;
  }

  /// @param done from 0 to 1
  void draw(double done, String label) {
    if (onTerminal) {
      out.print(ERASE_LINE + spell(Math.clamp(done, 0, 1), label));
      out.flush();
    }
  }

  void finish(String label) {
    say(spell(1, label));
  }

  /// Prints a line where the bar was.
  void say(String line) {
    out.println(onTerminal ? ERASE_LINE + line : line);
  }

  void erase() {
    out.print(onTerminal ? ERASE_LINE : "");
    out.flush();
  }

  private static String spell(double done, String label) {
    return String.format(
        Locale.ROOT,
        "[%-" + WIDTH + "s] %3.0f%% %s",
        "#".repeat((int) (done * WIDTH)),
        100 * done,
        label);
  }
}
