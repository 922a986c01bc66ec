package dev.larder.engine.command;

/// Any bytes.
public final class BytesArg extends Arg {
  BytesArg(String name, String type) {
    super(name, type);
  }
}
