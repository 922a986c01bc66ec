package dev.larder.engine.set;

import static dev.larder.engine.command.AclCategory.SET;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.collection.Members;
import dev.larder.engine.collection.Pops;
import dev.larder.engine.collection.RandomPicks;
import dev.larder.engine.collection.Scans;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.List;

/// Commands that find a set's members without being given their names.
final class SetWalkCommands {
  private static final Event POPPED = new Event("spop", 's');

  /// Keeps each effect well within what a server takes as one request.
  private static final int MEMBERS_PER_EFFECT = 1024;

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg SHRINKING = Arg.key("key", RW, ACCESS, DELETE);

  private final StoredSet set;

  SetWalkCommands(Sets sets) {
    set = sets.newView();
  }

  private final Command smembers =
      Command.named("SMEMBERS")
          .brief()
          .args(KEY)
          .acl(SET)
          .flags(READ_ONLY)
          .since("1.0.0")
          .complexity("O(members)")
          .summary("Gives all members of a set.")
          .handler(this::members);

  private void members(Call call) {
    if (set.read(call.values(), call.get(KEY))) {
      replyWithAll(call, set);
    } else {
      call.reply().set(0);
    }
  }

  static void replyWithAll(Call call, SetView set) {
    RespWriter reply = call.reply();
    reply.set(set.size());
    long cursor = Members.START;
    do {
      LongList members = call.scratchList();
      cursor = set.scan(cursor, Members.STEP, members);
      for (int i = 0; i < members.size(); i++) {
        reply.bulk(set.name(members.get(i)));
      }
    } while (cursor != Members.START);
  }

  private final Command sscan =
      Command.named("SSCAN")
          .args(KEY, Scans.CURSOR, Scans.MATCH, Scans.COUNT)
          .onMismatch(Scans::mismatch)
          .acl(SET)
          .flags(READ_ONLY)
          .since("2.8.0")
          .complexity("O(count)")
          .summary("As SCAN, for the members of a set.")
          .handler(this::scan);

  private void scan(Call call) {
    long cursor = Scans.cursor(call);
    if (set.read(call.values(), call.get(KEY))) {
      Scans.reply(call, cursor, set, null);
    } else {
      Scans.replyWithNone(call);
    }
  }

  private final Command srandmember =
      Command.named("SRANDMEMBER")
          .brief()
          .args(KEY, optional(RandomPicks.COUNT))
          .acl(SET)
          .flags(READ_ONLY)
          .since("1.0.0")
          .complexity("O(count)")
          .summary(
              "Gives a member of a set at random, or up to `count` distinct ones. A negative count"
                  + " allows repeats.")
          .handler(this::randomMembers);

  private void randomMembers(Call call) {
    if (!call.has(RandomPicks.COUNT)) {
      boolean exists = set.read(call.values(), call.get(KEY));
      call.reply().bulkOrNil(exists ? set.name(set.random(call.random())) : null);
      return;
    }
    long count = call.get(RandomPicks.COUNT);
    if (set.read(call.values(), call.get(KEY))) {
      RandomPicks.reply(call, set, count, null);
    } else {
      call.reply().array(0);
    }
  }

  private final Command spop =
      Command.named("SPOP")
          .brief()
          .args(SHRINKING, optional(Pops.COUNT))
          .acl(SET)
          .flags(WRITE, FAST)
          .replayedAsChanges()
          .since("1.0.0")
          .complexity("O(count)")
          .summary("Removes a member of a set at random, or up to `count` of them, and gives them.")
          .handler(this::pop);

  private void pop(Call call) {
    boolean counted = call.has(Pops.COUNT);
    long count = call.getOr(Pops.COUNT, 1);
    Key key = call.get(SHRINKING);
    boolean exists = set.findToChange(call.values(), key);
    if (!counted && exists) {
      popAndReply(call, 1);
      set.finish(true, POPPED);
    } else if (!counted) {
      call.reply().nil();
    } else if (!exists) {
      call.reply().set(0);
    } else if (count >= set.size()) {
      replyWithAll(call, set);
      call.values().changed(key, POPPED);
      call.database().remove(key);
    } else {
      call.reply().set(count);
      for (long left = count; left > 0; left -= MEMBERS_PER_EFFECT) {
        popAndReply(call, (int) Math.min(left, MEMBERS_PER_EFFECT));
      }
      set.finish(count > 0, POPPED);
    }
  }

  private void popAndReply(Call call, int count) {
    RespWriter effect = call.values().effect("SREM", call.get(SHRINKING), count);
    for (int i = 0; i < count; i++) {
      Bytes member = set.name(set.random(call.random()));
      call.reply().bulk(member);
      if (effect != null) {
        effect.bulk(member);
      }
      set.remove(member);
    }
  }

  List<Command> all() {
    return List.of(smembers, sscan, srandmember, spop);
  }
}
