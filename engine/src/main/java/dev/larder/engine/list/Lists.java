package dev.larder.engine.list;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.debug.DebugCommands;
import dev.larder.store.Allocator;
import dev.larder.store.chain.PackChain;
import dev.larder.store.packed.Listpack;
import java.util.List;
import java.util.stream.Stream;

/// The list commands, and the size up to which they fill a list's packs.
public final class Lists {
  private static final BytesArg SIZE = Arg.string("bytes");

  private final Allocator allocator;
  private int packLimit = PackChain.PACK_BYTES;

  public Lists(Allocator allocator) {
    this.allocator = allocator;
  }

  public List<Command> commands() {
    return Stream.of(
            new PushCommands(newView(), newView()).all(),
            new PopCommands(newView()).all(),
            new IndexCommands(newView()).all(),
            new SearchCommands(newView()).all())
        .flatMap(List::stream)
        .toList();
  }

  public List<Command> debugCommands() {
    return List.of(
        DebugCommands.subcommand("QUICKLIST-PACKED-THRESHOLD")
            .args(SIZE)
            .complexity("O(1)")
            .summary(
                "Limits the elements that share a block of a list to so many bytes, so that a"
                    + " larger one gets its own. 0 restores the usual limit.")
            .handler(this::setThreshold));
  }

  private ListView newView() {
    return new ListView(new PackChain(allocator, () -> packLimit));
  }

  private void setThreshold(Call call) {
    String size = call.get(SIZE).text();
    if (!size.matches("\\d{1,9}[bB]?")) {
      throw new CommandException("argument must be a number of bytes");
    }
    int bytes = Integer.parseInt(size.replaceFirst("[bB]", ""));
    packLimit =
        bytes == 0
            ? PackChain.PACK_BYTES
            : Math.min(Listpack.EMPTY_BYTES + bytes, PackChain.PACK_BYTES);
    call.reply().ok();
  }
}
