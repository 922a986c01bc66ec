package dev.larder.engine.hyperloglog;

import static dev.larder.engine.command.AclCategory.HYPERLOGLOG;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.MAY_REPLICATE;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.hyperloglog.Dense;
import dev.larder.store.hyperloglog.Draft;
import dev.larder.store.hyperloglog.Sketch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Commands that add to, count and merge HyperLogLogs.
final class SketchCommands {
  private static final KeyArg EXTENDED = Arg.key("key", RW, INSERT);
  private static final BytesArg ELEMENT = Arg.string("element");
  private static final KeyArg COUNTED = Arg.key("key", RW, ACCESS);
  private static final KeyArg DESTINATION = Arg.key("destkey", RW, ACCESS, INSERT);
  private static final KeyArg SOURCE = Arg.key("sourcekey", RO, ACCESS);

  private final Sketches sketches;

  SketchCommands(Sketches sketches) {
    this.sketches = sketches;
  }

  List<Command> all() {
    return List.of(
        Command.named("PFADD")
            .brief()
            .args(EXTENDED, optional(repeated(ELEMENT)))
            .acl(HYPERLOGLOG)
            .flags(WRITE, DENY_OOM, FAST)
            .since("2.8.9")
            .complexity("O(elements)")
            .summary("Adds elements to a HyperLogLog, and tells whether that changed it.")
            .handler(Sketches.reportingCorruption(this::add)),
        Command.named("PFCOUNT")
            .brief()
            .args(repeated(COUNTED))
            .acl(HYPERLOGLOG)
            .flags(READ_ONLY, MAY_REPLICATE)
            .since("2.8.9")
            .complexity("O(keys)")
            .summary("Estimates how many distinct elements some HyperLogLogs have seen together.")
            .handler(Sketches.reportingCorruption(this::count)),
        Command.named("PFMERGE")
            .args(DESTINATION, optional(repeated(SOURCE)))
            .acl(HYPERLOGLOG)
            .flags(WRITE, DENY_OOM)
            .since("2.8.9")
            .complexity("O(keys)")
            .summary("Adds to a HyperLogLog all that others have seen.")
            .handler(Sketches.reportingCorruption(this::merge)));
  }

  private void add(Call call) {
    Key key = call.get(EXTENDED);
    Bytes sketch = Sketches.checked(call.strings().find(key));
    call.reply()
        .integer(
            sketch != null && Sketch.isDense(sketch)
                ? addInPlace(call, key, sketch)
                : addToDraft(call, key, sketch));
  }

  private static boolean addInPlace(Call call, Key key, Bytes found) {
    Bytes sketch = found;
    boolean changed = false;
    for (int i = 0, count = call.count(ELEMENT); i < count; i++) {
      long hash = Sketch.hash(call.get(ELEMENT, i));
      if (Dense.get(sketch, Sketch.index(hash)) < Sketch.rank(hash)) {
        if (!changed) {
          sketch = call.strings().edit(key, 0, Sketches.PFADD);
          Sketch.markStale(sketch);
          changed = true;
        }
        Dense.raise(sketch, Sketch.index(hash), Sketch.rank(hash));
      }
    }
    return changed;
  }

  private boolean addToDraft(Call call, Key key, @Nullable Bytes sketch) {
    Draft draft = sketches.draft(call, sketch);
    boolean changed = sketch == null;
    for (int i = 0, count = call.count(ELEMENT); i < count; i++) {
      long hash = Sketch.hash(call.get(ELEMENT, i));
      changed |= draft.raise(Sketch.index(hash), Sketch.rank(hash));
    }
    if (changed) {
      Sketch.markStale(draft.bytes());
      Sketches.store(call, key, draft, Sketches.PFADD);
    }
    return changed;
  }

  private void count(Call call) {
    if (call.count(COUNTED) == 1) {
      call.reply().integer(countAndCache(call, call.get(COUNTED)));
    } else {
      call.addOtherBytes(Sketch.REGISTERS);
      sketches.union.clear();
      unite(call, COUNTED);
      call.reply().integer(sketches.estimator.count(sketches.union));
    }
  }

  private long countAndCache(Call call, Key key) {
    Bytes sketch = Sketches.checked(call.strings().read(key));
    if (sketch == null) {
      return 0;
    }
    long count = Sketch.cachedCount(sketch);
    if (count < 0) {
      call.addOtherBytes(Sketch.REGISTERS);
      count = sketches.estimator.count(sketch);
      // The count is a part of the string, which on a replica only the primary may change.
      if (!call.keyspace().isFollowing() || call.session().replaying) {
        Sketch.cacheCount(call.strings().edit(key, 0, Event.UNPUBLISHED), count);
      }
    }
    return count;
  }

  private void merge(Call call) {
    Key key = call.get(DESTINATION);
    sketches.union.clear();
    boolean anyDense = unite(call, key);
    anyDense |= unite(call, SOURCE);
    Draft draft = sketches.draft(call, call.strings().valueOf(call.database().peek(key)));
    if (anyDense) {
      draft.makeDense();
    }
    draft.raiseTo(sketches.union);
    Sketch.markStale(draft.bytes());
    Sketches.store(call, key, draft, Sketches.PFADD);
    call.reply().ok();
  }

  /// Merges the sketches at repeated keys into the union, and tells whether any is dense.
  private boolean unite(Call call, KeyArg keys) {
    boolean anyDense = false;
    for (int i = 0; i < call.count(keys); i++) {
      anyDense |= unite(call, call.get(keys, i));
    }
    return anyDense;
  }

  private boolean unite(Call call, Key key) {
    Bytes sketch = Sketches.checked(call.strings().read(key));
    if (sketch != null) {
      sketches.union.merge(sketch);
    }
    return sketch != null && Sketch.isDense(sketch);
  }
}
