package dev.larder.engine.snapshot;

import static dev.larder.engine.command.AclCategory.HASH;
import static dev.larder.engine.command.AclCategory.LIST;
import static dev.larder.engine.command.AclCategory.SET;
import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.AclCategory.STRING;
import static java.util.Objects.requireNonNull;

import dev.larder.engine.command.Command;
import dev.larder.engine.filter.FilterCodec;
import dev.larder.engine.hash.HashCodec;
import dev.larder.engine.hash.Hashes;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.list.ListCodec;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Scratch;
import dev.larder.engine.script.Libraries;
import dev.larder.engine.set.SetCodec;
import dev.larder.engine.set.Sets;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.engine.sorted.SortedSets;
import dev.larder.engine.stream.StreamCodec;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;

/// An engine's way to write and load snapshots. All that it gives needs the engine lock.
public final class Rdb implements AutoCloseable {
  final Keyspace keyspace;
  final EngineSettings settings;
  final LongToIntFunction frequency;
  final Libraries libraries;

  private final Map<TypeCode, Codec> codecs = new EnumMap<>(TypeCode.class);
  private final Scratch scratch;
  private final Payloads payloads;

  /// @param frequency gives the counter by which the LFU policies rank an entry
  public Rdb(
      Keyspace keyspace,
      EngineSettings settings,
      LongToIntFunction frequency,
      Sets sets,
      Hashes hashes,
      SortedSets sortedSets,
      Libraries libraries) {
    this.libraries = libraries;
    this.keyspace = keyspace;
    this.settings = settings;
    this.frequency = frequency;
    scratch = new Scratch(keyspace.hasher());
    var filters = new FilterCodec(keyspace.allocator());
    for (TypeCode type : TypeCode.values()) {
      codecs.put(
          type,
          switch (type) {
            case STRING -> new StringCodec();
            case LIST -> new ListCodec(keyspace.allocator(), scratch);
            case SET -> new SetCodec(sets, settings, scratch);
            case SORTED_SET -> sortedSets.newCodec(settings, scratch);
            case HASH -> new HashCodec(hashes, settings, scratch);
            case STREAM -> new StreamCodec(keyspace.allocator(), settings, scratch);
            case BLOOM_FILTER, CUCKOO_FILTER -> filters;
          });
    }
    payloads = new Payloads(this);
  }

  public List<Command> commands() {
    return new DumpCommands(this).all();
  }

  public List<Command> functionSubcommands() {
    return new FunctionDumpCommands(this).all();
  }

  public Payloads payloads() {
    return payloads;
  }

  /// A sink to [request][Snapshots#request] a snapshot for.
  public RdbWriter newWriter(RdbWriter.Destination destination) {
    return new RdbWriter(this, destination);
  }

  /// A loader that adds to the keyspace. It leaves `in` just past the snapshot's end.
  public RdbLoader newLoader(RdbInput in, RdbLoader.Mode mode) {
    return new RdbLoader(this, in, mode);
  }

  @Override
  public void close() {
    scratch.close();
    payloads.close();
  }

  Codec codec(TypeCode type) {
    return requireNonNull(codecs.get(type));
  }

  void writeLibraries(RdbOutput out) {
    for (String source : libraries.sources()) {
      out.int8(Opcode.FUNCTIONS);
      out.string(source);
    }
  }

  boolean ranksByFrequency() {
    return settings.evictionPolicy.order() == EvictionPolicy.Order.FREQUENCY;
  }
}
