package dev.larder.engine.command;

import java.util.Comparator;
import java.util.stream.Stream;

/// The gates in force. A feature adds its gate only while it has something to refuse, so that it
/// costs nothing otherwise.
public final class Gates {
  private Gate[] beforeMemory = {};
  private Gate[] afterMemory = {};
  private DelayingGate[] delaying = {};
  private boolean busy;

  public void set(Gate gate, boolean inForce) {
    if (gate.stage().compareTo(Gate.Stage.DISK) < 0) {
      beforeMemory = with(beforeMemory, gate, inForce);
    } else {
      afterMemory = with(afterMemory, gate, inForce);
      busy = Stream.of(afterMemory).anyMatch(other -> other.stage() == Gate.Stage.BUSY);
    }
    delaying =
        Stream.concat(Stream.of(beforeMemory), Stream.of(afterMemory))
            .filter(DelayingGate.class::isInstance)
            .toArray(DelayingGate[]::new);
  }

  /// Whether a long script is half way. Whoever holds the lock must then leave the data and the
  /// time alone.
  public boolean isBusy() {
    return busy;
  }

  public boolean mayHoldBack() {
    return delaying.length > 0;
  }

  public boolean isEmpty() {
    return beforeMemory.length + afterMemory.length == 0;
  }

  public void checkBeforeMemory(Call call, Traits traits) {
    for (Gate gate : beforeMemory) {
      gate.check(call, traits);
    }
  }

  public void checkAfterMemory(Call call, Traits traits) {
    for (Gate gate : afterMemory) {
      gate.check(call, traits);
    }
  }

  public boolean holdBack(Call call, Traits traits) {
    for (DelayingGate gate : delaying) {
      if (gate.holdsBack(call, traits)) {
        return true;
      }
    }
    return false;
  }

  private static Gate[] with(Gate[] gates, Gate gate, boolean inForce) {
    return Stream.concat(
            Stream.of(gates).filter(other -> !other.equals(gate)),
            inForce ? Stream.of(gate) : Stream.empty())
        .sorted(Comparator.comparing(Gate::stage))
        .toArray(Gate[]::new);
  }
}
