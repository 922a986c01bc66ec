package dev.larder.server.settings;

/// The system interface that carries the sockets.
public enum IoTransport {
  /// The first of the others that this system allows.
  AUTO,
  IO_URING,
  EPOLL,
  KQUEUE,
  NIO
}
