package dev.larder.engine.command;

import static java.util.Objects.requireNonNull;

import java.util.Locale;

/// A command's error reply. Texts that Redis also sends keep its wording, since clients match on
/// it.
public final class CommandException extends RuntimeException {
  public static final String NOT_AN_INTEGER = "value is not an integer or out of range";
  static final String SYNTAX = "syntax error";

  /// An error whose first word is `code`, such as `WRONGTYPE`, in place of `ERR`.
  public CommandException(String code, String message) {
    super(code + " " + withoutFinalLineBreaks(message), null, false, false);
  }

  public CommandException(String message) {
    this("ERR", message);
  }

  /// An error of two or more words, as it is, whether or not the first is a code.
  public static CommandException verbatim(String text) {
    int space = text.indexOf(' ');
    return new CommandException(text.substring(0, space), text.substring(space + 1));
  }

  public static CommandException syntax() {
    return new CommandException(SYNTAX);
  }

  public static CommandException outOfMemory() {
    return new CommandException("OOM", "command not allowed when used memory > 'maxmemory'.");
  }

  public static CommandException wrongArity(Command command) {
    return new CommandException("wrong number of arguments for '" + command.name() + "' command");
  }

  public static CommandException subcommandSyntax(Call call) {
    return new CommandException(
        "unknown subcommand or wrong number of arguments for '"
            + call.word(1)
            + "'. Try "
            + call.word(0).text().toUpperCase(Locale.ROOT)
            + " HELP.");
  }

  public static CommandException invalidExpireTime(Command command) {
    return new CommandException("invalid expire time in '" + command.name() + "' command");
  }

  /// Whether it tells a cluster's client where or when to ask, and so must reach it as it is.
  public boolean isAboutSlots() {
    return reply().matches("(?s)(MOVED|CROSSSLOT|TRYAGAIN|CLUSTERDOWN) .*");
  }

  public String reply() {
    return requireNonNull(getMessage());
  }

  /// A message may end in a client's word, which Redis trims like this.
  private static String withoutFinalLineBreaks(String message) {
    int end = message.length();
    while (end > 0 && (message.charAt(end - 1) == '\r' || message.charAt(end - 1) == '\n')) {
      end--;
    }
    return message.substring(0, end);
  }
}
