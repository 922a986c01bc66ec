package dev.larder.engine.client;

import dev.larder.resp.RespBuffer;

/// A link without a socket. Its replies stay in memory until its owner clears them.
public class MemoryLink implements Link, AutoCloseable {
  private static final String ADDRESS = "127.0.0.1:0";

  private final RespBuffer replies;

  public MemoryLink() {
    this(Long.MAX_VALUE);
  }

  /// One on which a longer reply fails as for lack of memory.
  public MemoryLink(long mostReplyBytes) {
    replies = new RespBuffer(() -> mostReplyBytes);
  }

  @Override
  public final RespBuffer replies() {
    return replies;
  }

  @Override
  public boolean isBackedUp() {
    return false;
  }

  @Override
  public String remoteAddress() {
    return ADDRESS;
  }

  @Override
  public String localAddress() {
    return ADDRESS;
  }

  @Override
  public boolean isUnixSocket() {
    return false;
  }

  @Override
  public long inputBytes() {
    return 0;
  }

  @Override
  public long outputBytes() {
    return replies.written();
  }

  @Override
  public void wake() {}

  @Override
  public void abort() {}

  @Override
  public void close() {
    replies.close();
  }
}
