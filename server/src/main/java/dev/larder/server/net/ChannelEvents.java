package dev.larder.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.lang.System.Logger.Level;

/// Turns Netty's callbacks for a connection into work for its loop's next turn.
final class ChannelEvents extends ChannelInboundHandlerAdapter {
  private final Connection connection;
  private final Turn turn;
  private final System.Logger log;

  ChannelEvents(Connection connection, Turn turn, System.Logger log) {
    this.connection = connection;
    this.turn = turn;
    this.log = log;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    connection.receive((ByteBuf) message);
    turn.include(connection);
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
    log.log(
        cause instanceof IOException ? Level.DEBUG : Level.WARNING,
        "Closing the connection from " + connection.remoteAddress(),
        cause);
    context.close();
  }

  @Override
  public void channelUnregistered(ChannelHandlerContext context) {
    connection.release();
  }
}
