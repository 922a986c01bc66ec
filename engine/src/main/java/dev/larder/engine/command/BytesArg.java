package dev.larder.engine.command;

/// Any bytes.
public sealed class BytesArg extends Arg permits ChannelArg {
  BytesArg(String name, String type) {
    super(name, type);
  }
}
