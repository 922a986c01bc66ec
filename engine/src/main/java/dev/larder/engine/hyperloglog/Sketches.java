package dev.larder.engine.hyperloglog;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.hyperloglog.CorruptSketchException;
import dev.larder.store.hyperloglog.Draft;
import dev.larder.store.hyperloglog.Estimator;
import dev.larder.store.hyperloglog.Registers;
import dev.larder.store.hyperloglog.Sketch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the HyperLogLog commands share: their checks, and room to work in.
public final class Sketches {
  static final Event PFADD = new Event("pfadd", '$');

  final Estimator estimator = new Estimator();
  final Registers union = new Registers();
  private final Draft draft = new Draft();

  public List<Command> commands() {
    return Stream.concat(
            new SketchCommands(this).all().stream(), new SketchDebugCommands(this).all().stream())
        .toList();
  }

  /// Gives back a value, which may be missing, unless it is no sketch.
  static @Nullable Bytes checked(@Nullable Bytes value) {
    if (value != null && !Sketch.isSketch(value)) {
      throw new CommandException("WRONGTYPE", "Key is not a valid HyperLogLog string value.");
    }
    return value;
  }

  static Command.Handler reportingCorruption(Command.Handler handler) {
    return call -> {
      try {
        handler.handle(call);
      } catch (CorruptSketchException e) {
        throw new CommandException("INVALIDOBJ", "Corrupted HLL object detected");
      }
    };
  }

  /// A copy of a sketch, or an empty one.
  Draft draft(Call call, @Nullable Bytes original) {
    draft.start(call.scratch(), original, call.settings().mostSparseSketchBytes);
    return draft;
  }

  static void store(Call call, Key key, Draft draft, Event event) {
    Bytes sketch = draft.bytes();
    long target = call.strings().overwrite(key, sketch.length(), Deadline.KEEP, event);
    Memory.copy(sketch.address(), target, sketch.length());
  }
}
