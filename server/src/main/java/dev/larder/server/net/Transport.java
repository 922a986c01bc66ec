package dev.larder.server.net;

import dev.larder.server.settings.IoTransport;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerDomainSocketChannel;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringAdaptiveBufferRingAllocator;
import io.netty.channel.uring.IoUringBufferRingConfig;
import io.netty.channel.uring.IoUringChannelOption;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringIoHandlerConfig;
import io.netty.channel.uring.IoUringServerDomainSocketChannel;
import io.netty.channel.uring.IoUringServerSocketChannel;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/// Netty's classes for one [IoTransport].
///
/// @param keepAliveIdle the option for the seconds of silence before TCP probes a peer
/// @param tune sets an accepted channel's options that are particular to the transport
record Transport(
    IoTransport kind,
    IoHandlerFactory handlers,
    Supplier<ServerChannel> tcpListener,
    Supplier<ServerChannel> unixListener,
    Function<String, SocketAddress> unixAddress,
    ChannelOption<Integer> keepAliveIdle,
    Consumer<ChannelConfig> tune) {
  private static final short RECEIVE_BUFFER_GROUP = 0;
  private static final short SHARED_BUFFERS = 8;
  private static final short UNSHARED_BUFFERS = 256;

  /// The transports that `wanted` allows and that load here, best first. Each loads only when
  /// reached.
  static Stream<Transport> available(IoTransport wanted) {
    return Stream.of(IoTransport.values())
        .filter(kind -> wanted == IoTransport.AUTO || kind == wanted)
        .flatMap(kind -> Stream.ofNullable(load(kind)));
  }

  private static @Nullable Transport load(IoTransport kind) {
    return switch (kind) {
      case AUTO -> null;
      case IO_URING ->
          IoUring.isAvailable() && IoUring.isRegisterBufferRingSupported() ? ioUring() : null;
      case EPOLL ->
          !Epoll.isAvailable()
              ? null
              : new Transport(
                  kind,
                  EpollIoHandler.newFactory(),
                  EpollServerSocketChannel::new,
                  EpollServerDomainSocketChannel::new,
                  DomainSocketAddress::new,
                  EpollChannelOption.TCP_KEEPIDLE,
                  _ -> {});
      case KQUEUE ->
          !KQueue.isAvailable()
              ? null
              : new Transport(
                  kind,
                  KQueueIoHandler.newFactory(),
                  KQueueServerSocketChannel::new,
                  KQueueServerDomainSocketChannel::new,
                  DomainSocketAddress::new,
                  NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
                  _ -> {});
      case NIO ->
          new Transport(
              kind,
              NioIoHandler.newFactory(),
              NioServerSocketChannel::new,
              NioServerDomainSocketChannel::new,
              UnixDomainSocketAddress::of,
              NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
              _ -> {});
    };
  }

  /// With a ring of receive buffers, the kernel reads a socket as data arrives, unasked.
  private static Transport ioUring() {
    IoHandlerFactory handlers =
        executor ->
            IoUringIoHandler.newFactory(
                    new IoUringIoHandlerConfig()
                        .setRingSize(1024)
                        .setBufferRingConfig(receiveRing()))
                .newHandler(executor);
    return new Transport(
        IoTransport.IO_URING,
        handlers,
        IoUringServerSocketChannel::new,
        IoUringServerDomainSocketChannel::new,
        DomainSocketAddress::new,
        IoUringChannelOption.TCP_KEEPIDLE,
        config ->
            config.setOption(IoUringChannelOption.IO_URING_BUFFER_GROUP_ID, RECEIVE_BUFFER_GROUP));
  }

  /// From Linux 6.12 many reads can share a buffer, so a few large ones serve requests of every
  /// size.
  private static IoUringBufferRingConfig receiveRing() {
    boolean shared = IoUring.isRegisterBufferRingIncSupported();
    short buffers = shared ? SHARED_BUFFERS : UNSHARED_BUFFERS;
    return IoUringBufferRingConfig.builder()
        .bufferGroupId(RECEIVE_BUFFER_GROUP)
        .bufferRingSize(buffers)
        .batchSize(buffers / 4)
        .incremental(shared)
        .allocator(shared ? new ReceiveBuffers() : new IoUringAdaptiveBufferRingAllocator())
        .build();
  }
}
