package dev.larder.engine.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.ValueType;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.filter.BloomFilter;
import dev.larder.store.filter.CuckooFilter;
import dev.larder.store.filter.Filter;
import dev.larder.store.filter.FilterException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The filters of one kind: how the keyspace keeps them, and how commands reach them. A filter that
/// it returns is a view, valid until its next call.
public final class Filters<F extends Filter> implements ValueType {
  private final TypeCode code;
  private final F filter;

  /// For the keyspace, which may free one value while a command works on another.
  private final F kept;

  private Filters(TypeCode code, Supplier<F> views) {
    this.code = code;
    filter = views.get();
    kept = views.get();
  }

  /// Registers the type, and returns its commands.
  public static List<Command> addBloomFilters(Keyspace keyspace) {
    var filters = new Filters<>(TypeCode.BLOOM_FILTER, () -> new BloomFilter(keyspace.allocator()));
    keyspace.register(filters);
    return Stream.of(
            new BloomCommands(filters).all(),
            new BloomInfoCommands(filters).all(),
            new CommonCommands(FilterKind.BLOOM, filters).all())
        .flatMap(List::stream)
        .toList();
  }

  /// Registers the type, and returns its commands.
  public static List<Command> addCuckooFilters(Keyspace keyspace) {
    var filters =
        new Filters<>(TypeCode.CUCKOO_FILTER, () -> new CuckooFilter(keyspace.allocator()));
    keyspace.register(filters);
    return Stream.of(
            new CuckooCommands(filters).all(),
            new CuckooInfoCommands(filters).all(),
            new CommonCommands(FilterKind.CUCKOO, filters).all())
        .flatMap(List::stream)
        .toList();
  }

  @Nullable F read(Call call, Key key) {
    return view(call, call.values().read(key, code));
  }

  /// As [#read], where a key of another type counts as missing.
  @Nullable F readLeniently(Call call, Key key) {
    long entry = call.database().read(key);
    return entry != Entry.ABSENT && Entry.is(entry, code) ? view(call, entry) : null;
  }

  @Nullable F findToChange(Call call, Key key) {
    return view(call, call.values().findToChange(key, code));
  }

  /// As [#findToChange], where a key of another type counts as missing.
  @Nullable F findToChangeLeniently(Call call, Key key) {
    long entry = call.database().peek(key);
    return entry != Entry.ABSENT && Entry.is(entry, code) ? findToChange(call, key) : null;
  }

  /// Gives a key the filter that `builder` makes of a root of zeros, unless the key exists.
  F create(Call call, Key key, Consumer<F> builder) {
    if (Entry.requireType(call.database().peek(key), code) != Entry.ABSENT) {
      throw new CommandException("item exists");
    }
    long entry = call.values().create(key, code, filter.rootBytes());
    call.values().setOwnsBlocks(entry, true);
    view(call, entry);
    try {
      builder.accept(filter);
    } catch (RuntimeException | OutOfMemoryError e) {
      call.values().abandon(key);
      if (e instanceof FilterException refusal && refusal.isTooLarge()) {
        throw new CommandException("Insufficient memory to create filter");
      }
      throw e;
    }
    changed(call, key);
    return filter;
  }

  static void changed(Call call, Key key) {
    call.values().changed(key, Event.UNPUBLISHED);
  }

  static <F extends Filter> F existing(@Nullable F filter) {
    if (filter == null) {
      throw new CommandException("not found");
    }
    return filter;
  }

  /// Puts a command that creates a key in the effect stream.
  static void recordCreation(Call call, String name, Key key, Object... arguments) {
    RespWriter effect = call.values().effect(name, key, arguments.length);
    if (effect != null) {
      for (Object argument : arguments) {
        effect.bulk(argument.toString());
      }
    }
  }

  @Override
  public TypeCode code() {
    return code;
  }

  @Override
  public String encoding(long entry) {
    return "raw";
  }

  @Override
  public String describe(long entry) {
    F described = at(Entry.valueAddress(entry));
    var text = new StringBuilder(new String(described.header(), ISO_8859_1));
    for (long offset = 0; ; ) {
      Bytes slice = described.slice(offset, Integer.MAX_VALUE);
      if (slice.isEmpty()) {
        return text.toString();
      }
      text.append(slice.text());
      offset += slice.length();
    }
  }

  @Override
  public long ownedBytes(long root) {
    return at(root).ownedBytes();
  }

  @Override
  public void duplicate(long root, long copy) {
    at(copy).unshare();
  }

  @Override
  public long release(long root, long cursor) {
    at(root).release();
    return START;
  }

  @Override
  public long relocate(long root, long cursor) {
    at(root).relocate();
    return START;
  }

  private F at(long root) {
    kept.moveTo(root);
    return kept;
  }

  /// An admitted command may overshoot `maxmemory`, but no one filter may outgrow all of it.
  private @Nullable F view(Call call, long entry) {
    if (entry == Entry.ABSENT) {
      return null;
    }
    long limit = call.session().replaying ? 0 : call.settings().maxMemoryBytes;
    filter.moveTo(Entry.valueAddress(entry), limit == 0 ? Filter.MOST_BYTES : limit);
    return filter;
  }
}
