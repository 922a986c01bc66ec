package dev.larder.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import javax.net.ssl.SSLException;

/// Turns Netty's callbacks for a connection into work for its loop's next turn.
final class ChannelEvents extends ChannelInboundHandlerAdapter {
  private final Connection connection;
  private final Turn turn;
  private final Runnable hurry;
  private final System.Logger log;

  ChannelEvents(Connection connection, Turn turn, Runnable hurry, System.Logger log) {
    this.hurry = hurry;
    this.connection = connection;
    this.turn = turn;
    this.log = log;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    connection.receive(bytes.isDirect() ? bytes : offHeap(context, bytes));
    turn.include(connection);
    if (turn.isPressing(connection)) {
      hurry.run();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (context.channel().isWritable()) {
      turn.include(connection);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      connection.endInput();
      turn.include(connection);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    String event = "Closing the connection from " + connection.remoteAddress();
    if (cause.getCause() instanceof SSLException refusal) {
      log.log(
          Level.INFO,
          event
              + ": "
              + (refusal instanceof NotSslRecordException
                  ? "it does not speak TLS"
                  : refusal.getMessage()));
    } else {
      log.log(cause instanceof IOException ? Level.DEBUG : Level.WARNING, event, cause);
    }
    context.close();
  }

  @Override
  public void channelUnregistered(ChannelHandlerContext context) {
    connection.release();
  }

  /// Requests are parsed in native memory, and the JDK's TLS decrypts onto the heap.
  private static ByteBuf offHeap(ChannelHandlerContext context, ByteBuf bytes) {
    try {
      return context.alloc().directBuffer(bytes.readableBytes()).writeBytes(bytes);
    } finally {
      bytes.release();
    }
  }
}
