package dev.larder.engine.acl;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import java.util.Locale;

/// Why a user may not do something.
///
/// @param word the key or channel at fault, as a word of the call
record Refusal(Reason reason, int word) {
  /// When every selector refuses a request, the reason that comes last here is given.
  enum Reason {
    COMMAND("cmd", "execute the command or subcommand"),
    KEY("key", "touch the specified keys"),
    CHANNEL("channel", "access one of the channels used as arguments"),
    AUTH("auth", "log in");

    final String counter;
    final String act;

    Reason(String counter, String act) {
      this.counter = "acl_access_denied_" + counter;
      this.act = act;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final Refusal COMMAND = new Refusal(Reason.COMMAND, 0);

  boolean outranks(Refusal other) {
    return reason == other.reason ? word > other.word : reason.compareTo(other.reason) > 0;
  }

  /// For the user who was refused.
  String brief(String user, Command command) {
    return reason == Reason.COMMAND
        ? "User " + user + " has no permissions to run the '" + command + "' command"
        : "No permissions to access a " + reason.label();
  }

  /// For an administrator.
  String full(String user, Command command, Call call) {
    return reason == Reason.COMMAND
        ? brief(user, command)
        : "User %s has no permissions to access the '%s' %s"
            .formatted(user, call.word(word), reason.label());
  }
}
