package dev.larder.engine.filter;

import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;

import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;

/// Where the commands that both kinds of filter have differ.
enum FilterKind {
  BLOOM(
      "BF",
      AclCategory.BLOOM,
      "ERR Second argument must be numeric",
      "ERR received bad data",
      "ERR received bad data"),
  CUCKOO("CF", AclCategory.CUCKOO, "Invalid position", "Invalid header", "Couldn't load chunk!");

  static final KeyArg READ = Arg.key("key", RO, ACCESS);
  static final KeyArg EXTENDED = Arg.key("key", RW, INSERT);
  static final BytesArg ITEM = Arg.string("item");

  private final String prefix;
  private final AclCategory category;
  final String badPosition;
  final String badHeader;
  final String badChunk;

  FilterKind(
      String prefix, AclCategory category, String badPosition, String badHeader, String badChunk) {
    this.prefix = prefix;
    this.category = category;
    this.badPosition = badPosition;
    this.badHeader = badHeader;
    this.badChunk = badChunk;
  }

  /// Starts to declare a command, such as `BF.ADD` for `ADD`. Redis 8 is the first to have them
  /// built in.
  CommandBuilder command(String name) {
    return Command.named(prefix + "." + name)
        .acl(category)
        .since("8.0.0")
        .onMismatch(Command.Mismatch.WRONG_ARITY);
  }
}
