package dev.larder.engine.filter;

import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.engine.filter.FilterKind.ITEM;
import static dev.larder.engine.filter.FilterKind.READ;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.filter.Filter;
import dev.larder.store.filter.FilterException;
import java.util.List;

/// The commands that both kinds of filter have: those that ask for items, dump and load.
///
/// A dump is a header, at position 1, and then the layers' data in chunks. A chunk's position is 1
/// past the offset of its end.
final class CommonCommands {
  private static final int HEADER_POSITION = 1;
  private static final int CHUNK_BYTES = 16 << 20;

  private static final KeyArg LOADED = Arg.key("key", RW, UPDATE);
  private static final LongArg ITERATOR = Numbers.named("iterator");
  private static final BytesArg DATA = Arg.string("data");

  private final FilterKind kind;
  private final Filters<?> filters;

  CommonCommands(FilterKind kind, Filters<?> filters) {
    this.kind = kind;
    this.filters = filters;
  }

  List<Command> all() {
    return List.of(
        kind.command("EXISTS")
            .args(READ, ITEM)
            .flags(READ_ONLY, FAST)
            .complexity("O(1)")
            .summary("Tells whether a filter may hold an item. A no is certain.")
            .handler(this::exists),
        kind.command("MEXISTS")
            .args(READ, repeated(ITEM))
            .flags(READ_ONLY, FAST)
            .complexity("O(items)")
            .summary("Tells for each item whether a filter may hold it. A no is certain.")
            .handler(this::eachExists),
        kind.command("SCANDUMP")
            .args(READ, ITERATOR)
            .flags(READ_ONLY)
            .complexity("O(bytes returned)")
            .summary(
                "Returns the next iterator and chunk of a filter. Start with 0, and stop at 0.")
            .handler(this::dump),
        kind.command("LOADCHUNK")
            .args(LOADED, ITERATOR, DATA)
            .flags(WRITE, DENY_OOM)
            .complexity("O(bytes loaded)")
            .summary("Rebuilds a filter from each iterator and chunk that SCANDUMP returned.")
            .handler(this::load));
  }

  private void exists(Call call) {
    Filter filter = filters.readLeniently(call, call.get(READ));
    call.reply().bool(filter != null && filter.contains(call.get(ITEM)));
  }

  private void eachExists(Call call) {
    Filter filter = filters.readLeniently(call, call.get(READ));
    int count = call.count(ITEM);
    call.reply().array(count);
    for (int i = 0; i < count; i++) {
      call.reply().bool(filter != null && filter.contains(call.get(ITEM, i)));
    }
  }

  private void dump(Call call) {
    long position = Numbers.read(call, ITERATOR, kind.badPosition);
    Filter filter = Filters.existing(filters.read(call, call.get(READ)));
    call.reply().array(2);
    if (position == 0) {
      call.reply().integer(HEADER_POSITION);
      call.reply().bulk(call.scratch().append(filter.header()).bytes());
      return;
    }
    Bytes chunk = filter.slice(position - HEADER_POSITION, CHUNK_BYTES);
    call.reply().integer(chunk.isEmpty() ? 0 : position + chunk.length());
    call.reply().bulkOrNil(chunk.isEmpty() && kind == FilterKind.CUCKOO ? null : chunk);
  }

  private void load(Call call) {
    long position = Numbers.read(call, ITERATOR, kind.badPosition);
    if (position == HEADER_POSITION) {
      loadHeader(call, call.get(LOADED), call.get(DATA));
    } else {
      loadChunk(call, call.get(LOADED), position, call.get(DATA));
    }
    call.reply().ok();
  }

  private void loadHeader(Call call, Key key, Bytes header) {
    try {
      filters.create(call, key, filter -> filter.startFromHeader(header.toArray()));
    } catch (FilterException e) {
      throw CommandException.verbatim(kind.badHeader);
    }
  }

  private void loadChunk(Call call, Key key, long position, Bytes chunk) {
    Filter filter = Filters.existing(filters.findToChange(call, key));
    Bytes target = filter.slice(position - HEADER_POSITION - chunk.length(), chunk.length());
    if (target.isEmpty() || target.length() < chunk.length()) {
      throw CommandException.verbatim(kind.badChunk);
    }
    Memory.copy(chunk.address(), target.address(), chunk.length());
    Filters.changed(call, key);
  }
}
