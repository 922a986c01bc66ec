package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.BLOCKING;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.Wait;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.ArrayList;
import java.util.List;

/// Commands that read on from a place in several streams, and can wait for more.
final class ReadCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final Syntax COUNT = optional(after("COUNT", ReadRequest.COUNT));
  private static final Syntax BLOCK = optional(after("BLOCK", ReadRequest.MILLIS));
  private static final Syntax STREAMS =
      Syntax.sequence("streams", Arg.flag("STREAMS"), repeated(KEY), repeated(Arg.string("id")));

  /// Stands for `>`: the entries that the group has not been given.
  private static final StreamId UNDELIVERED = StreamId.MAX;

  private final StreamView stream;
  private final GroupView group;
  private final Deliveries deliveries;
  private final RespBuffer draft;

  ReadCommands(StreamView stream, GroupView group, Deliveries deliveries, RespBuffer draft) {
    this.stream = stream;
    this.group = group;
    this.deliveries = deliveries;
    this.draft = draft;
  }

  List<Command> all() {
    return List.of(
        named("XREAD")
            .args(COUNT, BLOCK, STREAMS)
            .flags(READ_ONLY)
            .summary(
                "Gives the entries after an id in each stream, or waits for some. $ is the last id"
                    + " so far, and + gives the last entry.")
            .handler(call -> read(call, false)),
        named("XREADGROUP")
            .args(
                after("GROUP", Arg.string("group"), Arg.string("consumer")),
                COUNT,
                BLOCK,
                optional(Arg.flag("NOACK")),
                STREAMS)
            .flags(WRITE)
            .replayedAsChanges()
            .summary(
                "With > for an id, gives a consumer entries that its group has not had, or waits"
                    + " for some. With an id, gives its own pending ones again.")
            .handler(call -> read(call, true)));
  }

  private static CommandBuilder named(String name) {
    return Command.named(name)
        .looksInside()
        .acl(STREAM)
        .flags(BLOCKING)
        .brief()
        .since("5.0.0")
        .complexity("O(log N + entries given) for each stream");
  }

  private void read(Call call, boolean forGroup) {
    var request = new ReadRequest(call, forGroup);
    var places = new StreamId[request.streams];
    for (int i = 0; i < places.length; i++) {
      places[i] = forGroup ? placeInGroup(call, request, i) : place(call, request, i);
    }
    try {
      serveAll(call, request, forGroup, places);
    } finally {
      draft.clear();
    }
  }

  private void serveAll(Call call, ReadRequest request, boolean forGroup, StreamId[] places) {
    RespWriter reply = call.reply();
    draft.setProtocol(reply.protocol());
    int served = 0;
    for (int i = 0; i < places.length; i++) {
      Key key = call.keyAt(request.firstKeyWord + i);
      served +=
          (forGroup
                  ? serveConsumer(call, request, key, places[i])
                  : serve(call, request, key, places[i]))
              ? 1
              : 0;
    }
    if (served > 0) {
      if (reply.protocol() == 2) {
        reply.array(served);
      } else {
        reply.map(served);
      }
      reply.raw(draft.address(), draft.written());
    } else if (request.blocking && call.mayBlock()) {
      block(call, request, forGroup, places);
    } else {
      reply.nilArray();
    }
  }

  private StreamId place(Call call, ReadRequest request, int number) {
    boolean exists = stream.read(call.values(), call.keyAt(request.firstKeyWord + number));
    Bytes word = call.word(request.idWord(number));
    if (word.is("$")) {
      return exists ? stream.lastId() : StreamId.MIN;
    }
    if (word.is("+")) {
      return exists && stream.cursor.last() ? stream.cursor.id().previous() : StreamId.MIN;
    }
    if (word.is(">")) {
      throw new CommandException(
          "The > ID can be specified only when calling XREADGROUP using the GROUP <group>"
              + " <consumer> option.");
    }
    return Ids.exact(word);
  }

  private StreamId placeInGroup(Call call, ReadRequest request, int number) {
    Key key = call.keyAt(request.firstKeyWord + number);
    Bytes name = call.word(request.groupWord);
    if (!stream.read(call.values(), key) || !group.find(stream, name)) {
      throw GroupErrors.noKeyOrGroup(key, name, " in XREADGROUP with GROUP option");
    }
    Bytes word = call.word(request.idWord(number));
    if (word.is("$") || word.is("+")) {
      throw new CommandException(
          ("The %s ID is meaningless in the context of XREADGROUP: you want to read the history of"
                  + " this consumer by specifying a proper ID, or use the > ID to get new messages."
                  + " The %<s ID would just return an empty result set.")
              .formatted(word));
    }
    return word.is(">") ? UNDELIVERED : Ids.exact(word);
  }

  private boolean serve(Call call, ReadRequest request, Key key, StreamId after) {
    long entry = call.database().peek(key);
    if (entry == Entry.ABSENT || !stream.moveTo(Entry.valueAddress(entry)).hasEntryAfter(after)) {
      return false;
    }
    startPair(key);
    stream.cursor.replyWithRange(call, after.next(), StreamId.MAX, request.most, false, draft);
    return true;
  }

  private boolean serveConsumer(Call call, ReadRequest request, Key key, StreamId after) {
    stream.findToChange(call.values(), key);
    group.find(stream, call.word(request.groupWord));
    deliveries.begin(call, key, call.word(request.groupWord), call.word(request.groupWord + 1));
    if (!after.equals(UNDELIVERED)) {
      startPair(key);
      deliveries.deliverAgain(after, request.most, draft);
      return true;
    }
    if (!stream.hasEntryAfter(group.lastId())) {
      return false;
    }
    startPair(key);
    deliveries.deliverNew(request.most, request.awaitingAck, draft);
    return true;
  }

  private void startPair(Key key) {
    if (draft.protocol() == 2) {
      draft.array(2);
    }
    draft.bulk(key);
  }

  private static void block(Call call, ReadRequest request, boolean forGroup, StreamId[] places) {
    var words = new ArrayList<>(call.words());
    var keys = new ArrayList<KeyName>();
    for (int i = 0; i < places.length; i++) {
      keys.add(KeyName.of(call.session().database, call.keyAt(request.firstKeyWord + i)));
      if (call.word(request.idWord(i)).is("$")) {
        words.set(request.idWord(i), places[i].toString());
      }
    }
    call.block(new Wait(keys, TypeCode.STREAM, request.deadline, forGroup, words));
  }
}
