package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.WordCursor;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.List;
import java.util.stream.LongStream;

/// Commands that acknowledge and list a group's pending entries.
final class PendingCommands {
  private static final KeyArg UPDATED = Arg.key("key", RW, UPDATE);
  private static final KeyArg READ = Arg.key("key", RO, ACCESS);
  private static final BytesArg GROUP = Arg.string("group");
  private static final BytesArg ID = Arg.string("id");
  private static final LongArg IDLE = Arg.integer("min-idle-time");
  private static final LongArg COUNT = Arg.integer("count");

  private static final int AFTER_GROUP = 3;
  private static final int MOST_WORDS = 9;

  private final StreamView stream;
  private final GroupView group;

  PendingCommands(StreamView stream, GroupView group) {
    this.stream = stream;
    this.group = group;
  }

  List<Command> all() {
    return List.of(
        Command.named("XACK")
            .looksInside()
            .brief()
            .args(UPDATED, GROUP, repeated(ID))
            .acl(STREAM)
            .flags(WRITE, FAST)
            .since("5.0.0")
            .complexity("O(log N) for each id")
            .summary("Takes ids off a group's pending entries, and gives how many were there.")
            .handler(this::acknowledge),
        Command.named("XPENDING")
            .looksInside()
            .args(
                READ,
                GROUP,
                optional(
                    Syntax.sequence(
                        "filters",
                        optional(after("IDLE", IDLE)),
                        Arg.string("start-id"),
                        Arg.string("end-id"),
                        COUNT,
                        optional(Arg.string("consumer")))))
            .acl(STREAM)
            .flags(READ_ONLY)
            .since("5.0.0")
            .complexity("O(consumers), or O(log N + entries looked at)")
            .summary(
                "Counts a group's pending entries by consumer, or lists those in a range of ids.")
            .handler(this::pending));
  }

  private void acknowledge(Call call) {
    long count = 0;
    if (stream.findToChange(call.values(), call.get(UPDATED))
        && group.find(stream, call.get(GROUP))) {
      for (StreamId id : Ids.all(call, ID)) {
        count += group.acknowledge(id) ? 1 : 0;
      }
    }
    if (count > 0) {
      call.values().changedUnseen();
    }
    call.reply().integer(count);
  }

  private void pending(Call call) {
    var words = new WordCursor(call, AFTER_GROUP);
    if (!words.hasNext()) {
      findGroup(call);
      summarize(call.reply());
      return;
    }
    boolean fits = words.remaining() >= 3 && call.wordCount() <= MOST_WORDS;
    long leastIdle = fits && words.take("IDLE", 1) ? words.next(IDLE) : 0;
    if (!fits || words.remaining() < 3) {
      throw CommandException.syntax();
    }
    Bytes startWord = words.next();
    Bytes endWord = words.next();
    long most = words.next(COUNT);
    StreamId start = Ids.start(startWord);
    StreamId end = Ids.end(endWord);
    findGroup(call);
    boolean ofOne = words.hasNext();
    long consumer = ofOne ? group.consumers.find(words.next()) : NameTree.NONE;
    if (ofOne && consumer == NameTree.NONE) {
      call.reply().array(0);
    } else {
      list(call, ofOne ? group.pendingOf(consumer) : group.pending, start, end, most, leastIdle);
    }
  }

  private void list(
      Call call, IdTree pending, StreamId start, StreamId end, long most, long leastIdle) {
    LongList items = call.scratchList();
    for (long item = pending.ceiling(start);
        item != IdTree.NONE && items.size() < most && !end.isBefore(StreamId.at(item));
        item = pending.next()) {
      if (Pending.idleMillis(item, call.now()) >= leastIdle) {
        items.add(item);
      }
    }
    RespWriter reply = call.reply();
    reply.array(items.size());
    for (int i = 0; i < items.size(); i++) {
      long item = items.get(i);
      reply.array(4);
      StreamId.at(item).writeTo(reply);
      reply.bulk(group.consumers.name(Pending.consumer(item)));
      reply.integer(Pending.idleMillis(item, call.now()));
      reply.integer(Pending.deliveries(item));
    }
  }

  private void summarize(RespWriter reply) {
    reply.array(4);
    reply.integer(group.pending.size());
    if (group.pending.size() == 0) {
      reply.nil();
      reply.nil();
      reply.nilArray();
      return;
    }
    StreamId.at(group.pending.first()).writeTo(reply);
    StreamId.at(group.pending.last()).writeTo(reply);
    long[] busy =
        LongStream.range(0, group.consumers.size())
            .map(group.consumers::at)
            .filter(consumer -> group.pendingOf(consumer).size() > 0)
            .toArray();
    reply.array(busy.length);
    for (long consumer : busy) {
      reply.array(2);
      reply.bulk(group.consumers.name(consumer));
      reply.bulkDecimal(group.pendingOf(consumer).size());
    }
  }

  private void findGroup(Call call) {
    if (!stream.read(call.values(), call.get(READ)) || !group.find(stream, call.get(GROUP))) {
      throw GroupErrors.noKeyOrGroup(call.get(READ), call.get(GROUP), "");
    }
  }
}
