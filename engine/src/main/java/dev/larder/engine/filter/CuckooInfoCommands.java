package dev.larder.engine.filter;

import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.filter.FilterKind.CUCKOO;
import static dev.larder.engine.filter.FilterKind.ITEM;
import static dev.larder.engine.filter.FilterKind.READ;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.store.filter.CuckooFilter;
import java.util.LinkedHashMap;
import java.util.List;

/// Commands that describe a cuckoo filter.
final class CuckooInfoCommands {
  private final Filters<CuckooFilter> filters;

  CuckooInfoCommands(Filters<CuckooFilter> filters) {
    this.filters = filters;
  }

  List<Command> all() {
    return List.of(
        CUCKOO
            .command("COUNT")
            .args(READ, ITEM)
            .flags(READ_ONLY, FAST)
            .complexity("O(1)")
            .summary("Tells how often a cuckoo filter may hold an item. It never counts too few.")
            .handler(this::count),
        CUCKOO
            .command("INFO")
            .args(READ)
            .flags(READ_ONLY, FAST)
            .complexity("O(layers)")
            .summary("Gives a cuckoo filter's bytes, shape and counts.")
            .handler(this::info),
        CUCKOO
            .command("DEBUG")
            .args(READ)
            .flags(READ_ONLY, FAST)
            .complexity("O(1)")
            .summary("Describes a cuckoo filter in one line.")
            .handler(this::debug));
  }

  private void count(Call call) {
    CuckooFilter filter = filters.readLeniently(call, call.get(READ));
    call.reply().integer(filter == null ? 0 : filter.count(call.get(ITEM)));
  }

  private void info(Call call) {
    CuckooFilter filter = Filters.existing(filters.read(call, call.get(READ)));
    CuckooFilter.Shape shape = filter.shape();
    var fields = new LinkedHashMap<String, Number>();
    fields.put("Size", filter.rootBytes() + filter.ownedBytes());
    fields.put("Number of buckets", shape.buckets());
    fields.put("Number of filters", filter.layerCount());
    fields.put("Number of items inserted", shape.items());
    fields.put("Number of items deleted", shape.removals());
    fields.put("Bucket size", shape.bucketSlots());
    fields.put("Expansion rate", shape.expansion());
    fields.put("Max iterations", shape.mostMoves());
    call.reply().map(fields.size());
    fields.forEach(
        (label, value) -> {
          call.reply().simple(label);
          call.reply().integer(value.longValue());
        });
  }

  private void debug(Call call) {
    CuckooFilter filter = Filters.existing(filters.read(call, call.get(READ)));
    CuckooFilter.Shape shape = filter.shape();
    call.reply()
        .bulk(
            "bktsize:%s buckets:%s items:%s deletes:%s filters:%s max_iterations:%s expansion:%s"
                .formatted(
                    shape.bucketSlots(),
                    shape.buckets(),
                    shape.items(),
                    shape.removals(),
                    filter.layerCount(),
                    shape.mostMoves(),
                    shape.expansion()));
  }
}
