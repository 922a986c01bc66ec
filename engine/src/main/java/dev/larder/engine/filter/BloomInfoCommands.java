package dev.larder.engine.filter;

import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.filter.FilterKind.BLOOM;
import static dev.larder.engine.filter.FilterKind.READ;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import dev.larder.store.filter.BloomFilter;
import dev.larder.store.filter.BloomLayer;
import dev.larder.store.floating.GeneralFormat;
import java.util.List;

/// Commands that describe a Bloom filter.
final class BloomInfoCommands {
  private enum Field {
    CAPACITY("Capacity"),
    SIZE("Size"),
    FILTERS("Number of filters"),
    ITEMS("Number of items inserted"),
    EXPANSION("Expansion rate");

    private final String label;

    Field(String label) {
      this.label = label;
    }
  }

  private static final ChoiceArg<Field> FIELD = Arg.choice("field", Field.class);

  private static final int SHOWN_DIGITS = 6;

  private final Filters<BloomFilter> filters;

  BloomInfoCommands(Filters<BloomFilter> filters) {
    this.filters = filters;
  }

  List<Command> all() {
    return List.of(
        BLOOM
            .command("CARD")
            .args(READ)
            .flags(READ_ONLY, FAST)
            .complexity("O(1)")
            .summary("Counts the items that were certainly new when added to a Bloom filter.")
            .handler(this::cardinality),
        BLOOM
            .command("INFO")
            .args(READ, optional(FIELD))
            .flags(READ_ONLY, FAST)
            .complexity("O(layers)")
            .summary("Gives a Bloom filter's capacity, bytes, layers, items and expansion.")
            .handler(this::info),
        BLOOM
            .command("DEBUG")
            .args(READ)
            .flags(READ_ONLY, FAST)
            .complexity("O(layers)")
            .summary("Describes each layer of a Bloom filter.")
            .handler(this::debug));
  }

  private void cardinality(Call call) {
    BloomFilter filter = filters.read(call, call.get(READ));
    call.reply().integer(filter == null ? 0 : filter.items());
  }

  private void info(Call call) {
    boolean single = call.has(FIELD);
    BloomFilter filter = Filters.existing(filters.read(call, call.get(READ)));
    List<Field> fields = single ? List.of(field(call)) : List.of(Field.values());
    RespWriter reply = call.reply();
    if (single && reply.protocol() == 2) {
      reply.array(1);
      write(reply, filter, fields.getFirst());
      return;
    }
    reply.map(fields.size());
    for (Field field : fields) {
      reply.simple(field.label);
      write(reply, filter, field);
    }
  }

  private static Field field(Call call) {
    try {
      return call.get(FIELD);
    } catch (CommandException e) {
      throw CommandException.verbatim("Invalid information value");
    }
  }

  private static void write(RespWriter reply, BloomFilter filter, Field field) {
    if (field == Field.EXPANSION && !filter.shape().grows()) {
      reply.nil();
      return;
    }
    reply.integer(
        switch (field) {
          case CAPACITY -> filter.capacity();
          case SIZE -> filter.rootBytes() + filter.ownedBytes();
          case FILTERS -> filter.layerCount();
          case ITEMS -> filter.items();
          case EXPANSION -> filter.shape().expansion();
        });
  }

  private void debug(Call call) {
    BloomFilter filter = Filters.existing(filters.read(call, call.get(READ)));
    call.reply().array(1L + filter.layerCount());
    call.reply().bulk("size:" + filter.items());
    for (long layer : filter.layers()) {
      BloomLayer shape = BloomFilter.shapeOf(layer);
      call.reply()
          .bulk(
              "bytes:%s bits:%s hashes:%s hashwidth:64 capacity:%s size:%s ratio:%s"
                  .formatted(
                      shape.dataBytes(),
                      shape.bits(),
                      shape.hashes(),
                      shape.capacity(),
                      shape.items(),
                      GeneralFormat.spell(shape.errorRate(), SHOWN_DIGITS)));
    }
  }
}
