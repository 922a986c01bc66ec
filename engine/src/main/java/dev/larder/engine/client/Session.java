package dev.larder.engine.client;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.MemoryRefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One client's state. Fields are guarded by the engine lock.
public final class Session {
  /// What `CLIENT REPLY` has asked for.
  public enum ReplyMode {
    ON,
    OFF,
    /// Set by a command to silence itself and the next one.
    SKIP_NEXT,
    SKIP
  }

  public static final String DEFAULT_USER = "default";
  private static final int BYTES_PER_KEPT_WORD = 1024;
  private static final int BYTES_PER_KEPT_BYTE = 4;

  public final long id;
  public final Link link;
  public final RespWriter replies;
  public final long createdAtMillis;

  public long lastCommandAtMillis;
  public String lastCommand = "NULL";
  public int database;
  public ClientType type = ClientType.NORMAL;
  public String user = DEFAULT_USER;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";
  public ReplyMode replyMode = ReplyMode.ON;

  /// Whether its commands leave keys' recency and frequency alone.
  public boolean noTouch;

  /// Whether it is spared when clients' buffers outgrow their budget.
  public boolean noEvict;

  /// Whether it sends an effect stream, which is never refused and to which no key is expired.
  public boolean replaying;

  /// Whether it may block although it is [#replaying], since its sender also asks questions.
  public boolean awaitsAnswers;

  /// On the session that runs a script's commands, the client that called the script.
  public @Nullable Session caller;

  /// What it is sent in place of replies, if it is a replica.
  public @Nullable Feed feed;

  /// Whether it has sent `MONITOR`.
  public boolean monitoring;

  /// Whether it is between `MULTI` and `EXEC`.
  public boolean queueing;

  /// The memory that its transaction's commands take.
  public long queuedBytes;

  /// Where the effect stream stood after its last write, if anything followed the stream then.
  public long writeOffset;

  private long keptBytes;

  boolean suspended;
  @Nullable Object[] attachments = {};

  private final EngineSettings settings;
  private final List<PerSession<?>> features;
  private boolean authenticated;
  private boolean closing;
  private final RespBuffer heldPushes = new RespBuffer();

  private boolean answering;

  Session(
      long id, Link link, EngineSettings settings, List<PerSession<?>> features, long nowMillis) {
    this.features = features;
    this.id = id;
    this.link = link;
    this.settings = settings;
    replies = link.replies();
    createdAtMillis = nowMillis;
    lastCommandAtMillis = nowMillis;
    authenticated = !settings.loginRequired;
  }

  /// The thread that runs the session's commands may ask this without the lock.
  public boolean needsAuthentication() {
    return !authenticated && settings.loginRequired;
  }

  public void authenticate(String userName) {
    user = userName;
    authenticated = true;
  }

  /// The Java heap that is reserved for its watched keys and its blocked request.
  public long keptBytes() {
    return keptBytes;
  }

  /// What to reserve for words that are copied to the heap and indexed. It errs high, so that the
  /// budget for clients' buffers runs out before the heap does.
  public static long bytesToKeep(long words, long textBytes) {
    return words * BYTES_PER_KEPT_WORD + textBytes * BYTES_PER_KEPT_BYTE;
  }

  /// Refuses more than one session's share of the heap.
  public void requireRoomToKeep(long bytes) {
    MemoryRefusedException.requireWithin(keptBytes + bytes, settings.mostWorkingBytes / 2);
  }

  /// Counts more [#keptBytes], or fewer if negative.
  public void keep(long bytes) {
    keptBytes += bytes;
  }

  /// The client that its commands are run for: its [#caller], or else itself.
  public Session client() {
    return caller == null ? this : caller;
  }

  /// Starts to run a script's commands for a client.
  public void actFor(Session client) {
    caller = client;
    database = client.database;
    user = client.user;
    name = client.name;
    noTouch = client.noTouch;
    replaying = client.replaying;
  }

  /// Whether a request of its own is running, so that a reply may be half written.
  public boolean isAnswering() {
    return answering;
  }

  /// Whether its last command has yet to be answered.
  public boolean isSuspended() {
    return suspended;
  }

  /// Finishes a reply that began at `mark`, by taking it back if [#replyMode] says so.
  public void endReply(long mark) {
    if (replyMode != ReplyMode.ON) {
      replies.rollBack(mark);
    }
    replyMode =
        switch (replyMode) {
          case SKIP_NEXT -> ReplyMode.SKIP;
          case SKIP, ON -> ReplyMode.ON;
          case OFF -> ReplyMode.OFF;
        };
  }

  /// Whether it may send only commands about subscriptions.
  public boolean isInSubscriberMode() {
    return type == ClientType.PUBSUB && replies.protocol() == 2;
  }

  /// Starts a message that answers no request, and returns where its `elements` go. One that comes
  /// while the session's own request runs is held until after the reply, so that it neither splits
  /// that nor is taken back with it.
  public RespWriter push(int elements) {
    RespWriter writer = replies;
    if (answering) {
      writer = heldPushes;
      writer.setProtocol(replies.protocol());
    } else {
      link.wake();
    }
    writer.push(elements);
    return writer;
  }

  /// Sends the pushes that are held. Only between replies.
  public void sendHeldPushes() {
    if (heldPushes.written() > 0) {
      replies.raw(heldPushes.address(), heldPushes.written());
      heldPushes.clear();
    }
  }

  /// Whether it will run no more commands.
  public boolean isClosing() {
    return closing;
  }

  /// Ends the session once the replies so far have been sent. For its own commands to call.
  public void closeAfterReply() {
    closing = true;
  }

  /// Ends the session now.
  public void kill() {
    closing = true;
    link.abort();
  }

  /// Returns to the state of a new connection.
  public void reset() {
    releaseFeatures();
    database = 0;
    user = DEFAULT_USER;
    name = "";
    replyMode = ReplyMode.ON;
    noTouch = false;
    noEvict = false;
    authenticated = !settings.loginRequired;
    replies.setProtocol(2);
  }

  void setAnswering(boolean isAnswering) {
    answering = isAnswering;
  }

  void close() {
    closing = true;
    releaseFeatures();
    heldPushes.close();
  }

  private void releaseFeatures() {
    features.forEach(feature -> feature.release(this));
  }
}
