package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.WordCursor;
import dev.larder.resp.RespWriter;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/// `XINFO`, which describes a stream, its groups and their consumers.
final class InfoCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final BytesArg GROUP = Arg.string("group");
  private static final LongArg COUNT = Arg.integer("count");

  private static final int AFTER_KEY = 3;
  private static final int USUAL_COUNT = 10;

  private final StreamView stream;
  private final GroupView group;

  InfoCommands(StreamView stream, GroupView group) {
    this.stream = stream;
    this.group = group;
  }

  List<Command> all() {
    return List.of(
        Command.named("XINFO")
            .acl(STREAM)
            .since("5.0.0")
            .complexity("That of the subcommand")
            .summary("Describes streams and their consumer groups.")
            .subcommands(
                named("STREAM")
                    .args(
                        KEY,
                        optional(
                            Syntax.sequence(
                                "full", Arg.flag("FULL"), optional(after("COUNT", COUNT)))))
                    .complexity("O(what it gives)")
                    .summary(
                        "Describes a stream. FULL adds its entries and its groups' pending ones,"
                            + " COUNT of each, or all for 0.")
                    .handler(this::describeStream),
                named("GROUPS")
                    .args(KEY)
                    .complexity("O(groups)")
                    .summary("Describes a stream's groups.")
                    .handler(this::describeGroups),
                named("CONSUMERS")
                    .args(KEY, GROUP)
                    .complexity("O(consumers)")
                    .summary("Describes a group's consumers.")
                    .handler(this::describeConsumers))
            .container());
  }

  private static CommandBuilder named(String name) {
    return Command.named("XINFO " + name).looksInside().acl(STREAM).flags(READ_ONLY).since("5.0.0");
  }

  private void describeStream(Call call) {
    findStream(call);
    var words = new WordCursor(call, AFTER_KEY);
    boolean full = words.take("FULL", 0);
    long count =
        full && words.remaining() == 2 && words.take("COUNT", 1) ? words.next(COUNT) : USUAL_COUNT;
    if (words.hasNext()) {
      throw CommandException.subcommandSyntax(call);
    }
    RespWriter reply = call.reply();
    reply.map(full ? 9 : 10);
    field(reply, "length").integer(stream.length());
    // Clients expect Redis's names. Here they count the blocks, and the nodes of the tree over
    // them.
    field(reply, "radix-tree-keys").integer(stream.blocks.size());
    field(reply, "radix-tree-nodes").integer(stream.blocks.tree().nodeCount());
    stream.lastId().writeTo(field(reply, "last-generated-id"));
    stream.maxDeletedId().writeTo(field(reply, "max-deleted-entry-id"));
    field(reply, "entries-added").integer(stream.entriesAdded());
    stream.firstId().writeTo(field(reply, "recorded-first-entry-id"));
    if (full) {
      long most = count < 0 ? USUAL_COUNT : count == 0 ? Long.MAX_VALUE : count;
      stream.cursor.replyWithRange(
          call, StreamId.MIN, StreamId.MAX, most, false, field(reply, "entries"));
      writeEach(stream.groups, field(reply, "groups"), item -> writeGroupInFull(item, most, reply));
    } else {
      field(reply, "groups").integer(stream.groups.size());
      writeEntry(stream.cursor.first(), field(reply, "first-entry"));
      writeEntry(stream.cursor.last(), field(reply, "last-entry"));
    }
  }

  private void describeGroups(Call call) {
    findStream(call);
    RespWriter reply = call.reply();
    writeEach(
        stream.groups,
        reply,
        item -> {
          group.moveTo(item);
          reply.map(6);
          field(reply, "name").bulk(stream.groups.name(item));
          field(reply, "consumers").integer(group.consumers.size());
          field(reply, "pending").integer(group.pending.size());
          writeProgress(reply);
        });
  }

  private void describeConsumers(Call call) {
    findStream(call);
    if (!group.find(stream, call.get(GROUP))) {
      throw GroupErrors.noGroup(call.get(KEY), call.get(GROUP));
    }
    RespWriter reply = call.reply();
    writeEach(
        group.consumers,
        reply,
        consumer -> {
          reply.map(4);
          field(reply, "name").bulk(group.consumers.name(consumer));
          field(reply, "pending").integer(group.pendingOf(consumer).size());
          field(reply, "idle").integer(Math.max(0, call.now() - Member.seenAt(consumer)));
          long activeAt = Member.activeAt(consumer);
          field(reply, "inactive").integer(activeAt == Member.NEVER ? -1 : call.now() - activeAt);
        });
  }

  private void writeGroupInFull(long item, long most, RespWriter reply) {
    group.moveTo(item);
    reply.map(7);
    field(reply, "name").bulk(stream.groups.name(item));
    writeProgress(reply);
    writePending(group.pending, most, true, reply);
    writeEach(
        group.consumers,
        field(reply, "consumers"),
        consumer -> {
          reply.map(5);
          field(reply, "name").bulk(group.consumers.name(consumer));
          field(reply, "seen-time").integer(Member.seenAt(consumer));
          field(reply, "active-time").integer(Member.activeAt(consumer));
          writePending(group.pendingOf(consumer), most, false, reply);
        });
  }

  private void writeProgress(RespWriter reply) {
    group.lastId().writeTo(field(reply, "last-delivered-id"));
    field(reply, "entries-read");
    if (group.entriesRead() == Progress.UNKNOWN) {
      reply.nil();
    } else {
      reply.integer(group.entriesRead());
    }
    Progress.lag(stream, group).ifPresentOrElse(field(reply, "lag")::integer, reply::nil);
  }

  private void writePending(IdTree pending, long most, boolean withConsumers, RespWriter reply) {
    field(reply, "pel-count").integer(pending.size());
    long left = Math.min(most, pending.size());
    field(reply, "pending").array(left);
    for (long item = pending.first(); left > 0; left--, item = pending.next()) {
      reply.array(withConsumers ? 4 : 3);
      StreamId.at(item).writeTo(reply);
      if (withConsumers) {
        reply.bulk(group.consumers.name(Pending.consumer(item)));
      }
      reply.integer(Pending.deliveredAt(item));
      reply.integer(Pending.deliveries(item));
    }
  }

  private void writeEntry(boolean found, RespWriter reply) {
    if (found) {
      stream.cursor.writeTo(reply);
    } else {
      reply.nil();
    }
  }

  private void findStream(Call call) {
    if (!stream.read(call.values(), call.get(KEY))) {
      throw new CommandException("no such key");
    }
  }

  private static void writeEach(NameTree items, RespWriter reply, LongConsumer writer) {
    reply.array(items.size());
    LongStream.range(0, items.size()).map(items::at).forEach(writer);
  }

  /// Writes a map's key, for its value to follow.
  private static RespWriter field(RespWriter reply, String name) {
    reply.bulk(name);
    return reply;
  }
}
