package dev.larder.engine.stream;

import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;

/// The errors for a consumer group that is not there.
final class GroupErrors {
  private GroupErrors() {}

  static CommandException noKeyOrGroup(Bytes key, Bytes group, String where) {
    return new CommandException(
        "NOGROUP", "No such key '" + key + "' or consumer group '" + group + "'" + where);
  }

  static CommandException noGroup(Bytes key, Bytes group) {
    return new CommandException(
        "NOGROUP", "No such consumer group '" + group + "' for key name '" + key + "'");
  }
}
