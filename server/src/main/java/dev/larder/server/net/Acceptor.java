package dev.larder.server.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.ReferenceCountUtil;
import java.lang.System.Logger.Level;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Admits or refuses the connections that come to one listening socket.

final class Acceptor extends ChannelInboundHandlerAdapter {
  private static final String TOO_MANY_CLIENTS = "ERR max number of clients reached";
  private static final String DENIED_CLIENT = "DENIED This address is in the server's deny-clients";
  private static final String PROTECTED_MODE =
      "DENIED Redis is running in protected mode: with no password set, this Larder server accepts"
          + " only connections from its own machine. Set one with requirepass. Or, if no stranger"
          + " can reach this address, turn protected-mode off.";

  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(Connection.BACKED_UP_BYTES / 2, Connection.BACKED_UP_BYTES);
  private static final int PAUSE_AFTER_FAILURE_MILLIS = 200;

  private final Shared shared;
  private final Transport transport;
  private final Supplier<EventLoop> loops;
  private final boolean ipv4Only;
  private final Consumer<Channel> prepare;

  /// @param ipv4Only whether to close IPv6 connections, which a socket on `0.0.0.0` also takes
  /// @param prepare gets each channel first, under the engine lock
  Acceptor(
      Shared shared,
      Transport transport,
      Supplier<EventLoop> loops,
      boolean ipv4Only,
      Consumer<Channel> prepare) {
    this.prepare = prepare;
    this.shared = shared;
    this.transport = transport;
    this.loops = loops;
    this.ipv4Only = ipv4Only;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Channel channel = (Channel) message;
    InetAddress peer =
        channel.remoteAddress() instanceof InetSocketAddress inet ? inet.getAddress() : null;
    if (ipv4Only && peer instanceof Inet6Address) {
      channel.unsafe().closeForcibly();
      return;
    }
    configure(channel.config(), peer != null);
    shared
        .lock()
        .run(
            () -> {
              prepare.accept(channel);
              String refusal = refusal(peer);
              if (refusal == null) {
                shared.stats().accepted++;
                loops.get().adopt(channel);
              } else {
                shared.stats().rejected++;
                refuse(context, channel, refusal);
              }
            });
  }

  /// Most often the process is out of file descriptors, and accepting again at once would only
  /// spin.
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    shared.log().log(Level.WARNING, "Cannot accept a connection: " + cause.getMessage());
    ChannelConfig config = context.channel().config();
    config.setAutoRead(false);
    context
        .executor()
        .schedule(
            () -> config.setAutoRead(true), PAUSE_AFTER_FAILURE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private @Nullable String refusal(@Nullable InetAddress peer) {
    if (peer != null && shared.settings().denies(peer)) {
      return DENIED_CLIENT;
    }
    if (shared.engine().sessions().all().size() >= shared.settings().maxClients) {
      return TOO_MANY_CLIENTS;
    }
    return peer != null
            && isDenied(
                peer, shared.settings().protectedMode, shared.engine().settings().loginRequired)
        ? PROTECTED_MODE
        : null;
  }

  static boolean isDenied(InetAddress peer, boolean protectedMode, boolean loginRequired) {
    return protectedMode && !loginRequired && !peer.isLoopbackAddress();
  }

  private void configure(ChannelConfig config, boolean tcp) {
    config.setWriteBufferWaterMark(WATER_MARK);
    config.setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(512, 2048, 256 << 10));
    config.setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    transport.tune().accept(config);
    int keepAliveSeconds = shared.settings().keepAliveSeconds;
    if (tcp) {
      config.setOption(ChannelOption.TCP_NODELAY, true);
    }
    if (tcp && keepAliveSeconds > 0) {
      config.setOption(ChannelOption.SO_KEEPALIVE, true);
      config.setOption(transport.keepAliveIdle(), keepAliveSeconds);
    }
  }

  private static void refuse(ChannelHandlerContext context, Channel channel, String error) {
    channel
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelActive(ChannelHandlerContext refused) {
                refused
                    .writeAndFlush(Unpooled.copiedBuffer("-" + error + "\r\n", ISO_8859_1))
                    .addListener(ChannelFutureListener.CLOSE);
              }

              @Override
              public void channelRead(ChannelHandlerContext refused, Object request) {
                ReferenceCountUtil.release(request);
              }

              @Override
              public void exceptionCaught(ChannelHandlerContext refused, Throwable cause) {
                refused.close();
              }
            });
    context.channel().eventLoop().register(channel);
  }
}
