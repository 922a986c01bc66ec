package dev.larder.engine.hyperloglog;

import static dev.larder.engine.command.AclCategory.HYPERLOGLOG;
import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RW;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import dev.larder.store.hyperloglog.Dense;
import dev.larder.store.hyperloglog.Draft;
import dev.larder.store.hyperloglog.Run;
import dev.larder.store.hyperloglog.Sketch;
import dev.larder.store.hyperloglog.Sparse;
import java.util.List;
import java.util.StringJoiner;

/// Commands that look inside HyperLogLogs, for tests.
final class SketchDebugCommands {
  private static final BytesArg SUBCOMMAND = Arg.string("subcommand");
  private static final KeyArg KEY = Arg.key("key", RW, ACCESS);

  private static final int TESTED_ITEMS = 1_000_000;

  /// Six standard errors.
  private static final double TOLERANCE = 6 * 1.04 / Math.sqrt(Sketch.REGISTERS);

  private final Sketches sketches;

  SketchDebugCommands(Sketches sketches) {
    this.sketches = sketches;
  }

  List<Command> all() {
    return List.of(
        Command.named("PFDEBUG")
            .args(SUBCOMMAND, KEY)
            .acl(HYPERLOGLOG)
            .flags(WRITE, DENY_OOM, ADMIN)
            .since("2.8.9")
            .complexity("O(registers)")
            .summary(
                "Shows a HyperLogLog's form (ENCODING), runs (DECODE) or registers (GETREG), or"
                    + " makes it dense (TODENSE).")
            .handler(Sketches.reportingCorruption(this::debug)),
        Command.named("PFSELFTEST")
            .acl(HYPERLOGLOG)
            .flags(ADMIN)
            .since("2.8.9")
            .complexity("O(a million additions)")
            .summary("Checks that sparse and dense HyperLogLogs agree, and estimate well.")
            .handler(this::selfTest));
  }

  private void debug(Call call) {
    Bytes subcommand = call.get(SUBCOMMAND);
    if (subcommand.is("SIMD")) {
      // Redis's tests switch between its two merges. With one, this is what Redis answers.
      call.reply().simple("disabled");
      return;
    }
    Bytes sketch = Sketches.checked(call.strings().find(call.get(KEY)));
    if (sketch == null) {
      throw new CommandException("The specified key does not exist");
    } else if (subcommand.is("ENCODING")) {
      call.reply().simple(Sketch.isDense(sketch) ? "dense" : "sparse");
    } else if (subcommand.is("DECODE")) {
      call.reply().bulk(spellRuns(sketch));
    } else if (subcommand.is("TODENSE")) {
      call.reply().integer(!Sketch.isDense(sketch));
      makeDense(call, sketch);
    } else if (subcommand.is("GETREG")) {
      Bytes dense = makeDense(call, sketch);
      call.reply().array(Sketch.REGISTERS);
      for (int index = 0; index < Sketch.REGISTERS; index++) {
        call.reply().integer(Dense.get(dense, index));
      }
    } else {
      throw new CommandException("Unknown PFDEBUG subcommand '" + subcommand + "'");
    }
  }

  private Bytes makeDense(Call call, Bytes sketch) {
    if (Sketch.isDense(sketch)) {
      return sketch;
    }
    Draft draft = sketches.draft(call, sketch);
    draft.makeDense();
    Sketches.store(call, call.get(KEY), draft, Event.UNPUBLISHED);
    return draft.bytes();
  }

  private static String spellRuns(Bytes sketch) {
    if (Sketch.isDense(sketch)) {
      throw new CommandException("HLL encoding is not sparse");
    }
    var runs = new StringJoiner(" ");
    Sparse.forEachRun(
        sketch,
        (_, run) -> {
          String kind =
              Run.rank(run) > 0 ? "v:" + Run.rank(run) + "," : Run.isWide(run) ? "Z:" : "z:";
          runs.add(kind + Run.length(run));
        });
    return runs.toString();
  }

  private void selfTest(Call call) {
    try (var item = new NativeBuffer();
        var denseBytes = new NativeBuffer()) {
      Draft growing = sketches.draft(call, null);
      var dense = new Draft();
      dense.start(denseBytes, null, 0);
      for (int items = 1, nextCheck = 1; items <= TESTED_ITEMS; items++) {
        long hash = Sketch.hash(item.clear().appendDecimal(items).bytes());
        growing.raise(Sketch.index(hash), Sketch.rank(hash));
        dense.raise(Sketch.index(hash), Sketch.rank(hash));
        if (items == nextCheck) {
          compare(items, growing.bytes(), dense.bytes());
          nextCheck *= 10;
        }
      }
    }
    call.reply().ok();
  }

  private void compare(int items, Bytes growing, Bytes dense) {
    long count = sketches.estimator.count(growing);
    if (count != sketches.estimator.count(dense)) {
      throw new CommandException("TESTFAILED", "the two forms disagree at " + items + " items");
    }
    if (Math.abs(count - items) > Math.ceil(TOLERANCE * items)) {
      throw new CommandException("TESTFAILED", items + " items were counted as " + count);
    }
  }
}
