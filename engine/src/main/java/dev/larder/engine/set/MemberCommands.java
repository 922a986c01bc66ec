package dev.larder.engine.set;

import static dev.larder.engine.command.AclCategory.SET;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Values;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that add, remove and look for the members that they name.
final class MemberCommands {
  private static final Event ADDED = new Event("sadd", 's');
  private static final Event REMOVED = new Event("srem", 's');

  private static final KeyArg GROWING = Arg.key("key", RW, INSERT);
  private static final KeyArg SHRINKING = Arg.key("key", RW, DELETE);
  private static final KeyArg SOURCE = Arg.key("source", RW, ACCESS, DELETE);
  private static final KeyArg DESTINATION = Arg.key("destination", RW, INSERT);
  private static final KeyArg INSPECTED = Arg.key("key", RO);
  private static final KeyArg READ = Arg.key("key", RO, ACCESS);
  private static final BytesArg MEMBER = Arg.string("member");

  private final StoredSet set;
  private final StoredSet destination;

  MemberCommands(Sets sets) {
    set = sets.newView();
    destination = sets.newView();
  }

  private final Command sadd =
      Command.named("SADD")
          .args(GROWING, repeated(MEMBER))
          .changesOnly(MEMBER)
          .acl(SET)
          .flags(WRITE, DENY_OOM, FAST)
          .since("1.0.0")
          .complexity("O(1) for each member")
          .summary("Adds members to a set, and gives the number that were new.")
          .handler(this::add);

  private void add(Call call) {
    Key key = call.get(GROWING);
    int count = call.count(MEMBER);
    if (!set.findToChange(call.values(), key)) {
      set.create(call.values(), key, call.get(MEMBER, 0), call.settings().setMaxListpackValue);
    }
    int added = 0;
    try {
      set.expect(count);
      for (int i = 0; i < count; i++) {
        added += set.add(call.get(MEMBER, i)) ? 1 : 0;
        call.markApplied(MEMBER, i);
      }
    } finally {
      set.finish(added > 0, ADDED);
    }
    call.reply().integer(added);
  }

  private final Command srem =
      Command.named("SREM")
          .args(SHRINKING, repeated(MEMBER))
          .changesOnly(MEMBER)
          .acl(SET)
          .flags(WRITE, FAST)
          .since("1.0.0")
          .complexity("O(1) for each member")
          .summary("Removes members from a set, and gives the number that were there.")
          .handler(this::remove);

  private void remove(Call call) {
    int removed = 0;
    if (set.findToChange(call.values(), call.get(SHRINKING))) {
      for (int i = 0, count = call.count(MEMBER); i < count; i++) {
        removed += set.remove(call.get(MEMBER, i)) ? 1 : 0;
      }
      set.finish(removed > 0, REMOVED);
    }
    call.reply().integer(removed);
  }

  private final Command smove =
      Command.named("SMOVE")
          .args(SOURCE, DESTINATION, MEMBER)
          .looksUp(MEMBER)
          .acl(SET)
          .flags(WRITE, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Takes a member from one set to another, and tells whether it was in the first.")
          .handler(call -> call.reply().integer(move(call)));

  private boolean move(Call call) {
    Values values = call.values();
    Key target = call.get(DESTINATION);
    Bytes member = call.get(MEMBER);
    if (!set.findToChange(values, call.get(SOURCE))) {
      return false;
    }
    boolean exists = destination.findToChange(values, target);
    boolean found = set.contains(member);
    if (!found || target.contentEquals(call.get(SOURCE))) {
      return found;
    }
    if (!exists) {
      destination.create(values, target, member, call.settings().setMaxListpackValue);
    }
    boolean added = false;
    try {
      // Only adding can fail, so it comes first.
      added = destination.add(member);
      set.finish(set.remove(member), REMOVED);
    } finally {
      destination.finish(added, ADDED);
    }
    return true;
  }

  private final Command sismember =
      Command.named("SISMEMBER")
          .args(INSPECTED, MEMBER)
          .looksUp(MEMBER)
          .acl(SET)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Tells whether a set has a member.")
          .handler(this::isMember);

  private void isMember(Call call) {
    call.reply()
        .integer(set.read(call.values(), call.get(INSPECTED)) && set.contains(call.get(MEMBER)));
  }

  private final Command smismember =
      Command.named("SMISMEMBER")
          .args(READ, repeated(MEMBER))
          .looksUp(MEMBER)
          .acl(SET)
          .flags(READ_ONLY, FAST)
          .since("6.2.0")
          .complexity("O(1) for each member")
          .summary("Tells for each of some members whether a set has it.")
          .handler(this::areMembers);

  private void areMembers(Call call) {
    boolean exists = set.read(call.values(), call.get(READ));
    int count = call.count(MEMBER);
    call.reply().array(count);
    for (int i = 0; i < count; i++) {
      call.reply().integer(exists && set.contains(call.get(MEMBER, i)));
    }
  }

  private final Command scard =
      Command.named("SCARD")
          .args(INSPECTED)
          .acl(SET)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Gives the number of members in a set.")
          .handler(this::count);

  private void count(Call call) {
    call.reply().integer(set.read(call.values(), call.get(INSPECTED)) ? set.size() : 0);
  }

  List<Command> all() {
    return List.of(sadd, srem, smove, sismember, smismember, scard);
  }
}
