package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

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
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.store.MemoryRefusedException;
import java.util.List;

/// `XGROUP`, which makes and removes groups and their consumers.
final class GroupCommands {
  private static final Event CREATED = new Event("xgroup-create", 't');
  private static final Event ID_SET = new Event("xgroup-setid", 't');
  private static final Event DESTROYED = new Event("xgroup-destroy", 't');
  private static final Event CONSUMER_DELETED = new Event("xgroup-delconsumer", 't');

  private static final KeyArg GROWN = Arg.key("key", RW, INSERT);
  private static final KeyArg UPDATED = Arg.key("key", RW, UPDATE);
  private static final KeyArg CUT = Arg.key("key", RW, DELETE);
  private static final BytesArg GROUP = Arg.string("group");
  private static final BytesArg CONSUMER = Arg.string("consumer");
  private static final BytesArg ID = Arg.string("id");
  private static final Flag MAKE_STREAM = Arg.flag("MKSTREAM");
  private static final LongArg ENTRIES_READ =
      Arg.integer("entries-read")
          .between(
              Progress.UNKNOWN, Long.MAX_VALUE, "value for ENTRIESREAD must be positive or -1");
  private static final Syntax READ_OPTION = optional(after("ENTRIESREAD", ENTRIES_READ));

  private final StreamView stream;
  private final GroupView group;
  private final StreamView discarded;

  GroupCommands(StreamView stream, GroupView group, StreamView discarded) {
    this.discarded = discarded;
    this.stream = stream;
    this.group = group;
  }

  List<Command> all() {
    return List.of(
        Command.named("XGROUP")
            .acl(STREAM)
            .since("5.0.0")
            .complexity("That of the subcommand")
            .summary("Manages a stream's consumer groups.")
            .subcommands(
                named("CREATE")
                    .args(GROWN, GROUP, ID, optional(MAKE_STREAM), READ_OPTION)
                    .flags(DENY_OOM)
                    .complexity("O(log groups)")
                    .summary("Makes a group that reads on after an id. $ is the last id so far.")
                    .handler(this::create),
                named("SETID")
                    .args(UPDATED, GROUP, ID, READ_OPTION)
                    .complexity("O(log groups)")
                    .summary("Makes a group read on after another id.")
                    .handler(this::setId),
                named("DESTROY")
                    .args(CUT, GROUP)
                    .complexity("O(log groups)")
                    .summary("Removes a group, with its consumers and pending entries.")
                    .handler(this::destroy),
                named("CREATECONSUMER")
                    .since("6.2.0")
                    .args(GROWN, GROUP, CONSUMER)
                    .flags(DENY_OOM)
                    .complexity("O(log consumers)")
                    .summary("Adds a consumer to a group, and tells whether it is new.")
                    .handler(this::createConsumer),
                named("DELCONSUMER")
                    .args(CUT, GROUP, CONSUMER)
                    .complexity("O(its pending entries)")
                    .summary("Removes a consumer with its pending entries, and gives their number.")
                    .handler(this::deleteConsumer))
            .container());
  }

  private static CommandBuilder named(String name) {
    return Command.named("XGROUP " + name)
        .looksInside()
        .acl(STREAM)
        .flags(WRITE)
        .since("5.0.0")
        .onMismatch(Command.Mismatch.SEE_HELP);
  }

  private void create(Call call) {
    Key key = call.get(GROWN);
    long entriesRead = call.getOr(ENTRIES_READ, Progress.UNKNOWN);
    call.refuseRepeatedOptions();
    boolean exists = stream.findToChange(call.values(), key);
    if (!exists && !call.has(MAKE_STREAM)) {
      throw noStream();
    }
    StreamId id =
        !call.get(ID).is("$") ? Ids.exact(call.get(ID)) : exists ? stream.lastId() : StreamId.MIN;
    if (!exists) {
      stream.create(call.values(), key);
    } else if (group.find(stream, call.get(GROUP))) {
      throw new CommandException("BUSYGROUP", "Consumer Group name already exists");
    }
    try {
      group.moveTo(stream.groups.add(call.get(GROUP))).setPlace(id, entriesRead);
    } catch (MemoryRefusedException e) {
      if (!exists) {
        call.values().abandon(key);
      }
      throw e;
    }
    call.values().changed(key, CREATED);
    call.reply().ok();
  }

  private void setId(Call call) {
    long entriesRead = call.getOr(ENTRIES_READ, Progress.UNKNOWN);
    findGroup(call, call.get(UPDATED));
    group.setPlace(
        call.get(ID).is("$") ? stream.lastId() : Ids.orEnd(call.get(ID), 0), entriesRead);
    call.values().changed(call.get(UPDATED), ID_SET);
    call.reply().ok();
  }

  private void destroy(Call call) {
    findStream(call, call.get(CUT));
    boolean exists = group.find(stream, call.get(GROUP));
    if (exists) {
      discard(call);
      call.values().changed(call.get(CUT), DESTROYED);
    }
    call.reply().integer(exists);
  }

  /// Leaves the group to a stream that no key holds, which the keyspace frees in slices.
  private void discard(Call call) {
    try {
      call.values()
          .discard(
              TypeCode.STREAM,
              StreamView.ROOT_BYTES,
              root -> stream.groups.handOver(group.address(), discarded.moveTo(root).groups));
    } catch (MemoryRefusedException e) {
      group.dismantle(stream, Long.MAX_VALUE);
    }
  }

  private void createConsumer(Call call) {
    findGroup(call, call.get(GROWN));
    boolean isNew = group.consumers.find(call.get(CONSUMER)) == NameTree.NONE;
    if (isNew) {
      group.addConsumer(call.get(CONSUMER), call.now());
      call.values().changed(call.get(GROWN), Deliveries.CONSUMER_CREATED);
    }
    call.reply().integer(isNew);
  }

  private void deleteConsumer(Call call) {
    findGroup(call, call.get(CUT));
    long consumer = group.consumers.find(call.get(CONSUMER));
    call.reply().integer(consumer == NameTree.NONE ? 0 : group.deleteConsumer(consumer));
    if (consumer != NameTree.NONE) {
      call.values().changed(call.get(CUT), CONSUMER_DELETED);
    }
  }

  private void findGroup(Call call, Key key) {
    findStream(call, key);
    if (!group.find(stream, call.get(GROUP))) {
      throw GroupErrors.noGroup(key, call.get(GROUP));
    }
  }

  private void findStream(Call call, Key key) {
    if (!stream.findToChange(call.values(), key)) {
      throw noStream();
    }
  }

  private static CommandException noStream() {
    return new CommandException(
        "The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to"
            + " use the MKSTREAM option to create an empty stream automatically.");
  }
}
