package dev.larder.server.net;

import static dev.larder.engine.command.CommandFlag.PUBSUB;
import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Link;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.ProtocolException;
import dev.larder.resp.RequestParser;
import dev.larder.resp.RespWriter;
import dev.larder.server.settings.OutputLimit;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One client's socket, with its unparsed input and unsent replies. Apart from what [Link]
/// declares, only its loop's thread calls it.
final class Connection implements Link {
  /// With this much unsent, requests are still read but no longer run: a client may write a whole
  /// pipeline before it reads any reply.
  static final int BACKED_UP_BYTES = 256 << 10;

  /// With this much waiting only for its next turn, the socket is not read.
  private static final int READ_AHEAD_BYTES = 1 << 20;

  /// What a connection waits for after a turn.
  enum Next {
    EVENT,
    TURN,
    /// The engine held its first request back.
    RETRY,
    /// A hold keeps its replies, and it runs no request until they have left.
    RELEASE
  }

  final Channel channel;
  final Input input;
  final Output output;
  final Session session;
  final ClientLimits.Watch watch;

  /// Whether it is in one of its loop's queues.
  boolean queued;

  /// See [Haste].
  long servedInPoll;

  /// Whether it is among its loop's [Wakeups]. Guarded by the engine lock.
  boolean woken;

  private final Shared shared;
  private final Wakeups wakeups;
  private final RequestParser parser = new RequestParser();
  private final Parcel parcel;
  private final String remoteAddress;
  private final String localAddress;
  private long unreportedBytesIn;
  private long turnStart;
  private long longestWordBytes;
  private boolean deferred;
  private boolean starved;
  private boolean writable;
  private boolean suspended;
  private boolean held;

  /// Guarded by the engine lock.
  private long heldBytes;

  private boolean inputEnded;
  private boolean closing;
  private boolean closed;

  /// While a request of its own is busy: the events that would move or free its input.
  private @Nullable List<Runnable> postponed;

  /// Needs the engine lock.
  Connection(Shared shared, Wakeups wakeups, Backlogs backlogs, Channel channel) {
    input = new Input(backlogs);
    this.wakeups = wakeups;
    this.shared = shared;
    this.channel = channel;
    output = new Output(channel.alloc(), shared.settings(), this::outputLimit);
    parcel = new Parcel(shared.engine().sessions().holds());
    remoteAddress = spell(channel.remoteAddress());
    localAddress = spell(channel.localAddress());
    session = shared.engine().sessions().open(this);
    watch = shared.limits().watch(this);
  }

  @Override
  public RespWriter replies() {
    return output;
  }

  @Override
  public boolean isBackedUp() {
    return output.size() >= BACKED_UP_BYTES || output.hasOverflowed() || !writable;
  }

  @Override
  public String remoteAddress() {
    return remoteAddress;
  }

  @Override
  public String localAddress() {
    return localAddress;
  }

  @Override
  public boolean isUnixSocket() {
    return !(channel.localAddress() instanceof InetSocketAddress);
  }

  @Override
  public long inputBytes() {
    return watch.inputBytes;
  }

  @Override
  public long outputBytes() {
    ChannelOutboundBuffer inChannel = channel.unsafe().outboundBuffer();
    long unwritten = session.feed == null ? 0 : session.feed.unwrittenBytes();
    return output.size()
        + heldBytes
        + unwritten
        + (inChannel == null ? 0 : inChannel.totalPendingWriteBytes());
  }

  @Override
  public void wake() {
    wakeups.add(this);
  }

  @Override
  public void noteWrite(long replyStart, long replyEnd, long offset) {
    parcel.noteWrite(replyStart, replyEnd, offset);
  }

  @Override
  public void abort() {
    output.discard();
    // As a task, so that it cannot free a request that is being run.
    wakeups.post(channel::close);
  }

  OutputLimit outputLimit() {
    return switch (session.type) {
      case NORMAL, MASTER -> shared.settings().outputLimit;
      case PUBSUB -> shared.settings().subscriberOutputLimit;
      case REPLICA -> shared.settings().effectiveReplicaOutputLimit();
    };
  }

  /// Keeps its input where it is, and its replies unsent, while the loop serves others.
  void freeze() {
    postponed = new ArrayList<>();
  }

  boolean isFrozen() {
    return postponed != null;
  }

  void thaw() {
    List<Runnable> events = requireNonNull(postponed);
    postponed = null;
    events.forEach(Runnable::run);
  }

  void receive(ByteBuf bytes) {
    if (postponed != null) {
      postponed.add(() -> receive(bytes));
      // Its next turn starts reading again.
      channel.config().setAutoRead(false);
      return;
    }
    if (closing || closed) {
      bytes.release();
      return;
    }
    unreportedBytesIn += bytes.readableBytes();
    input.add(bytes);
  }

  /// The client will send no more, but may still wait for replies.
  void endInput() {
    inputEnded = true;
  }

  void beginTurn() {
    held = held && !parcel.trySend(channel);
    deferred = false;
    starved = false;
    turnStart = input.position();
    // Both are volatile, and too dear to read for each request.
    writable = channel.isWritable();
    longestWordBytes =
        session.replaying ? Long.MAX_VALUE : shared.engine().settings().longestBulkBytes;
  }

  /// Parses the next request into `batch`, if there is one. It may turn out to be empty.
  boolean parseNext(Batch batch) {
    if (deferred || held || closing || closed) {
      return false;
    }
    long next = RequestParser.INCOMPLETE;
    if (input.size() > 0) {
      parser.limit(longestWordBytes, !session.needsAuthentication());
      next = parser.parse(input.position(), input.end(), batch.requests());
    }
    starved = next == RequestParser.INCOMPLETE;
    if (!starved) {
      input.moveTo(next);
    }
    return !starved;
  }

  /// Goes back to a request that did not run, to parse it again in a later turn.
  void deferFrom(long request) {
    if (!deferred) {
      deferred = true;
      starved = false;
      input.moveTo(request);
      parser.reset();
    }
  }

  /// Answers bytes that are no request, unless an earlier request has yet to run. Needs the engine
  /// lock.
  void reject(ProtocolException problem) {
    if (!deferred && !session.isClosing()) {
      String error = "ERR " + problem.getMessage();
      output.error(error);
      shared.engine().stats().countError(error);
      session.closeAfterReply();
    }
  }

  /// Takes the replies so far, for [#endTurn] to write. Needs the engine lock.
  void collectReplies() {
    if (closed) {
      return;
    }
    if (session.feed != null && !held) {
      session.feed.fill(unreportedBytesIn > 0);
    }
    shared.stats().bytesIn += unreportedBytesIn;
    unreportedBytesIn = 0;
    watch.inputBytes = input.size() + session.queuedBytes + session.keptBytes();
    suspended = session.isSuspended();
    if (suspended && inputEnded) {
      // What it waits for would be lost with it.
      session.closeAfterReply();
    }
    heldBytes = held ? heldBytes : 0;
    shared.limits().checkAfterTurn(this);
    Keyspace keyspace = shared.engine().keyspace();
    if (held) {
      parcel.applyRefusals(keyspace.now());
    } else {
      shared.stats().bytesOut += parcel.fill(output, keyspace.effects().offset(), keyspace.now());
      closing |= session.isClosing();
    }
  }

  /// Asks to be woken once its replies may leave. Needs the engine lock.
  void awaitRelease() {
    if (!closed) {
      heldBytes = parcel.bytes();
      shared.engine().sessions().holds().watch(session, parcel.debt());
    }
  }

  Next endTurn() {
    boolean progressed = input.position() != turnStart;
    boolean wasHeld = held;
    held = !parcel.trySend(channel);
    if (closed) {
      return Next.EVENT;
    }
    if (held) {
      input.settle();
      return Next.RELEASE;
    }
    if (wasHeld) {
      // Later replies are still in the output.
      input.settle();
      return Next.TURN;
    }
    if (closing || (starved && inputEnded)) {
      closeOnceSent();
      return Next.EVENT;
    }
    input.settle();
    Next next =
        starved || suspended || !channel.isWritable()
            ? Next.EVENT
            : progressed ? Next.TURN : Next.RETRY;
    boolean reading = next == Next.EVENT || input.size() < READ_AHEAD_BYTES;
    if (reading != channel.config().isAutoRead()) {
      channel.config().setAutoRead(reading);
    }
    return next;
  }

  /// Frees all that the connection holds, once its channel has closed.
  void release() {
    if (postponed != null) {
      postponed.add(this::release);
      return;
    }
    closed = true;
    input.close();
    parcel.discard();
    shared
        .lock()
        .run(
            () -> {
              output.discard();
              shared.limits().forget(this);
              shared.engine().sessions().close(session);
            });
  }

  private void closeOnceSent() {
    closing = true;
    input.close();
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
  }

  private String spell(@Nullable SocketAddress address) {
    return address instanceof InetSocketAddress inet
        ? NetUtil.toSocketAddressString(NetUtil.toAddressString(inet.getAddress()), inet.getPort())
        : shared.settings().unixSocket + ":0";
  }
}
