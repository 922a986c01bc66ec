package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import dev.larder.bench.table.Block;
import dev.larder.bench.table.Tables;
import java.util.List;
import java.util.Map;

/// The resident bytes per element of the tables' data, with its share of the key and all overhead.
final class ElementMemory implements Scenario {
  private static final long ELEMENTS = 3_000_000;

  @Override
  public String title() {
    return "Resident memory per element";
  }

  @Override
  public void run(Bench bench) {
    var lacks = new Lacks();
    for (Block block : Tables.readAll(bench.machine().checkout())) {
      for (Block.MemoryRow row : block.memoryRows()) {
        String name = block.table() + " of " + row.size() + ": " + row.description();
        if (!bench.wants(name)) {
          continue;
        }
        List<Contender> able =
            bench.contenders().stream()
                .filter(each -> canBuild(bench, each, block, lacks))
                .toList();
        if (able.contains(bench.larder())) {
          long keys = Math.ceilDiv(bench.effort().scaled(ELEMENTS), row.size());
          List<Load> fills = block.fills(row.size());
          Samples<Double> perKey =
              bench.alone(
                  able, 1, Map.of(), server -> Footprint.residentBytesPerKey(server, keys, fills));
          var target = new Target.Ratio(row.target());
          bench.report().add(perKey.figure(name, Unit.BYTES, target, bytes -> bytes / row.size()));
        }
      }
    }
    lacks.addTo(bench.report());
  }

  private static boolean canBuild(Bench bench, Contender contender, Block block, Lacks lacks) {
    try (Server server = bench.startCold(contender, Map.of())) {
      return lacks.knowsAll(server, block.setUpCommands());
    }
  }
}
