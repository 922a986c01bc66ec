package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.WordCursor;
import dev.larder.engine.keyspace.Key;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// Commands that move pending entries to another consumer.
final class ClaimCommands {
  private static final KeyArg UPDATED = Arg.key("key", RW, UPDATE);
  private static final KeyArg SWEPT = Arg.key("key", RW, DELETE);
  private static final BytesArg GROUP = Arg.string("group");
  private static final BytesArg CONSUMER = Arg.string("consumer");
  private static final BytesArg ID = Arg.string("id");
  private static final BytesArg START = Arg.string("start-id");
  private static final Flag JUST_ID = Arg.flag("JUSTID");
  private static final LongArg LEAST_IDLE =
      Arg.integer("min-idle-time").failingWith("Invalid min-idle-time argument for XCLAIM");
  private static final LongArg LEAST_IDLE_TO_SWEEP =
      LEAST_IDLE.failingWith("Invalid min-idle-time argument for XAUTOCLAIM");
  private static final LongArg IDLE =
      Arg.integer("ms").failingWith("Invalid IDLE option argument for XCLAIM");
  private static final LongArg TIME =
      Arg.unixTime("unix-time-milliseconds").failingWith("Invalid TIME option argument for XCLAIM");
  private static final LongArg RETRIES =
      Arg.integer("count").failingWith("Invalid RETRYCOUNT option argument for XCLAIM");
  private static final LongArg COUNT =
      Arg.integer("count")
          .between(1, Long.MAX_VALUE / StreamId.BYTES)
          .failingWith("COUNT must be > 0");

  private static final int FIRST_ID_WORD = 5;
  private static final int USUAL_COUNT = 100;
  private static final int LOOKS_PER_CLAIM = 10;

  /// The ids and options of `XCLAIM`.
  private static final class Claim {
    final List<StreamId> ids = new ArrayList<>();
    long deliveredAt = -1;
    long deliveries = -1;
    boolean forced;
    boolean justId;
    StreamId lastId = StreamId.MIN;

    Claim(Call call) {
      for (StreamId id;
          FIRST_ID_WORD + ids.size() < call.wordCount()
              && (id = Ids.tryExact(call.word(FIRST_ID_WORD + ids.size()))) != null; ) {
        ids.add(id);
      }
      for (var words = new WordCursor(call, FIRST_ID_WORD + ids.size()); words.hasNext(); ) {
        takeOption(words, call.now());
      }
      // A replayed claim keeps its time, whatever this server's clock says.
      if (deliveredAt < 0 || (deliveredAt > call.now() && !call.session().replaying)) {
        deliveredAt = call.now();
      }
    }

    private void takeOption(WordCursor words, long nowMillis) {
      if (words.take("FORCE", 0)) {
        forced = true;
      } else if (words.take("JUSTID", 0)) {
        justId = true;
      } else if (words.take("IDLE", 1)) {
        deliveredAt = nowMillis - words.next(IDLE);
      } else if (words.take("TIME", 1)) {
        deliveredAt = words.next(TIME);
      } else if (words.take("RETRYCOUNT", 1)) {
        deliveries = words.next(RETRIES);
      } else if (words.take("LASTID", 1)) {
        lastId = Ids.exact(words.next());
      } else {
        throw new CommandException("Unrecognized XCLAIM option '" + words.next() + "'");
      }
    }
  }

  private final StreamView stream;
  private final GroupView group;
  private final Deliveries deliveries;
  private final RespBuffer draft;

  ClaimCommands(StreamView stream, GroupView group, Deliveries deliveries, RespBuffer draft) {
    this.stream = stream;
    this.group = group;
    this.deliveries = deliveries;
    this.draft = draft;
  }

  List<Command> all() {
    return List.of(
        named("XCLAIM")
            .brief()
            .since("5.0.0")
            .args(
                UPDATED,
                GROUP,
                CONSUMER,
                LEAST_IDLE,
                Syntax.sequence(
                    "claim",
                    repeated(ID),
                    optional(after("IDLE", IDLE)),
                    optional(after("TIME", TIME)),
                    optional(after("RETRYCOUNT", RETRIES)),
                    optional(Arg.flag("FORCE")),
                    optional(JUST_ID),
                    optional(after("LASTID", ID))))
            .summary(
                "Gives a consumer those of some pending entries that have been idle long enough.")
            .handler(call -> withDraft(call, this::claim)),
        named("XAUTOCLAIM")
            .since("6.2.0")
            .args(
                SWEPT,
                GROUP,
                CONSUMER,
                LEAST_IDLE_TO_SWEEP,
                START,
                optional(after("COUNT", COUNT)),
                optional(JUST_ID))
            .summary(
                "Gives a consumer the next pending entries that have been idle long enough, with"
                    + " the id to go on from and the ids whose entries are gone.")
            .handler(call -> withDraft(call, this::sweep)));
  }

  private static CommandBuilder named(String name) {
    return Command.named(name)
        .looksInside()
        .acl(STREAM)
        .flags(WRITE, FAST)
        .replayedAsChanges()
        .complexity("O(log N) for each entry looked at");
  }

  private void withDraft(Call call, Consumer<Call> handler) {
    try {
      handler.accept(call);
    } finally {
      draft.clear();
    }
  }

  private void claim(Call call) {
    findGroup(call, call.get(UPDATED));
    long leastIdle = call.get(LEAST_IDLE);
    var claim = new Claim(call);
    begin(call, call.get(UPDATED));
    if (group.lastId().isBefore(claim.lastId)) {
      group.setPlace(claim.lastId, group.entriesRead());
      deliveries.recordPlace();
    }
    int claimed = 0;
    for (StreamId id : claim.ids) {
      long pending = group.pending.find(id);
      if (!stream.cursor.find(id)) {
        deliveries.forget(id);
      } else if (pending == IdTree.NONE
          ? claim.forced
          : Pending.idleMillis(pending, call.now()) >= leastIdle) {
        long before = pending == IdTree.NONE ? 1 : Pending.deliveries(pending);
        take(
            id,
            claim.deliveredAt,
            claim.deliveries >= 0
                ? claim.deliveries
                : claim.justId ? before : Progress.incremented(before),
            claim.justId);
        claimed++;
      }
    }
    replyWithClaimed(call.reply(), claimed);
  }

  private void sweep(Call call) {
    long leastIdle = call.get(LEAST_IDLE_TO_SWEEP);
    StreamId start = Ids.start(call.get(START));
    long most = call.getOr(COUNT, USUAL_COUNT);
    boolean justId = call.has(JUST_ID);
    findGroup(call, call.get(SWEPT));
    begin(call, call.get(SWEPT));
    var gone = new ArrayList<StreamId>();
    int claimed = 0;
    long pending = group.pending.ceiling(start);
    for (long looks = most * LOOKS_PER_CLAIM;
        pending != IdTree.NONE && looks > 0 && claimed + gone.size() < most;
        looks--) {
      StreamId id = StreamId.at(pending);
      if (!stream.cursor.find(id)) {
        deliveries.forget(id);
        gone.add(id);
      } else if (Pending.idleMillis(pending, call.now()) >= leastIdle) {
        long before = Pending.deliveries(pending);
        take(id, call.now(), justId ? before : Progress.incremented(before), justId);
        claimed++;
      }
      pending = id.equals(StreamId.MAX) ? IdTree.NONE : group.pending.ceiling(id.next());
    }
    RespWriter reply = call.reply();
    reply.array(3);
    (pending == IdTree.NONE ? StreamId.MIN : StreamId.at(pending)).writeTo(reply);
    replyWithClaimed(reply, claimed);
    reply.array(gone.size());
    gone.forEach(id -> id.writeTo(reply));
  }

  private void findGroup(Call call, Key key) {
    if (!stream.findToChange(call.values(), key) || !group.find(stream, call.get(GROUP))) {
      throw GroupErrors.noKeyOrGroup(key, call.get(GROUP), "");
    }
  }

  private void begin(Call call, Key key) {
    deliveries.begin(call, key, call.get(GROUP), call.get(CONSUMER));
  }

  /// Claims the entry at the stream's cursor.
  private void take(StreamId id, long deliveredAt, long count, boolean justId) {
    deliveries.claim(id, deliveredAt, count);
    if (justId) {
      id.writeTo(draft);
    } else {
      stream.cursor.writeTo(draft);
    }
  }

  private void replyWithClaimed(RespWriter reply, int count) {
    reply.array(count);
    reply.raw(draft.address(), draft.written());
  }
}
