package dev.larder.cache.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.larder.cache.ServerUnavailableException;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TrackingArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One primary's address, and the session with it when there is one.
final class Node {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private final RedisClient client;
  private final RedisURI uri;
  private final LinkSettings settings;
  private volatile @Nullable Session session;
  private CompletableFuture<?> inFlight = completedFuture(true);
  private int beatsMissed;
  private boolean reportedDown;
  private boolean closed;

  Node(RedisClient client, RedisURI uri, LinkSettings settings) {
    this.client = client;
    this.uri = uri;
    this.settings = settings;
  }

  Session session() {
    Session current = session;
    if (current == null || !current.isOpen()) {
      throw new ServerUnavailableException("The cache server at " + address() + " is unavailable");
    }
    return current;
  }

  boolean isUp() {
    Session current = session;
    return current != null && current.isOpen();
  }

  /// Called once a heartbeat. Never blocks.
  synchronized void tick() {
    Session current = session;
    if (!inFlight.isDone()) {
      // Counting beats, not time, keeps a pause of this process from being blamed on the server.
      if (current != null
          && LinkSettings.HEARTBEAT.multipliedBy(++beatsMissed).compareTo(settings.timeout()) > 0) {
        current.close();
      }
    } else if (current != null && current.isOpen()) {
      beatsMissed = 0;
      inFlight = current.beat();
    } else if (!closed) {
      var unused = connect(LinkSettings.SETTLING);
    }
  }

  synchronized CompletableFuture<?> connect(Duration settling) {
    dropSession();
    inFlight =
        client
            .connectAsync(Session.CODEC, uri)
            .toCompletableFuture()
            .thenCompose(
                connection ->
                    handshake(connection, settling)
                        .whenComplete(
                            (opened, failure) -> {
                              if (failure != null) {
                                Session.hangUp(connection);
                              }
                            }))
            .whenComplete(this::adopt);
    return inFlight;
  }

  synchronized void close() {
    closed = true;
    dropSession();
  }

  private CompletableFuture<Session> handshake(
      StatefulRedisConnection<String, byte[]> connection, Duration settling) {
    // Asks whether the server has SET IFEQ. Nothing is stored, since this key never exists.
    var hasSetIfEqual =
        Session.setIfEqual(connection, "larder:probe", new byte[1], new byte[1], 1)
            .handle((stored, failure) -> failure == null);
    return connection
        .async()
        .clientTracking(TrackingArgs.Builder.enabled())
        .toCompletableFuture()
        .thenCompose(ok -> Heartbeat.send(connection))
        .thenCombine(hasSetIfEqual, (beat, has) -> open(connection, beat, has, settling))
        .orTimeout(settings.connectTimeout().toNanos(), NANOSECONDS);
  }

  private Session open(
      StatefulRedisConnection<String, byte[]> connection,
      Heartbeat beat,
      boolean hasSetIfEqual,
      Duration settling) {
    if (!beat.info().isPrimary()) {
      throw new ServerUnavailableException("it is a replica");
    }
    var opened = new Session(connection, settings, beat, hasSetIfEqual, settling);
    connection.addListener(opened::onPush);
    connection.addListener(
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
            opened.close();
          }
        });
    return opened;
  }

  private synchronized void adopt(@Nullable Session opened, @Nullable Throwable failure) {
    session = opened;
    if (closed) {
      dropSession();
    } else if (failure != null && !reportedDown) {
      LOG.warn(
          "The cache server at {} is unavailable, so reads go to the database: {}",
          address(),
          Errors.describe(failure));
    } else if (failure == null && reportedDown) {
      LOG.info("The cache server at {} is back", address());
    }
    reportedDown = failure != null;
  }

  private void dropSession() {
    Session dropped = session;
    session = null;
    if (dropped != null) {
      dropped.close();
    }
  }

  private String address() {
    return uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort();
  }
}
