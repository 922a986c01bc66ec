package dev.larder.engine.command;

/// A gate that may also make requests wait. While none is in force, no request is asked whether it
/// must.
public interface DelayingGate extends Gate {
  /// Whether a request must wait. It is offered again every millisecond.
  boolean holdsBack(Call call, Traits traits);
}
