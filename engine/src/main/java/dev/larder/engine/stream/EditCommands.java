package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static java.util.Objects.requireNonNull;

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
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.MemoryRefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Commands that add and remove a stream's entries.
final class EditCommands {
  private static final Event ADDED = new Event("xadd", 't');
  private static final Event TRIMMED = new Event("xtrim", 't');
  private static final Event DELETED = new Event("xdel", 't');
  private static final Event ID_SET = new Event("xsetid", 't');

  private static final KeyArg UPDATED = Arg.key("key", RW, UPDATE);
  private static final KeyArg CUT = Arg.key("key", RW, DELETE);
  private static final BytesArg ID = Arg.string("id");
  private static final LongArg ENTRIES_ADDED =
      Arg.integer("entries-added").between(0, Long.MAX_VALUE, "entries_added must be positive");

  private static final int AFTER_KEY = 2;

  private final StreamView stream;

  EditCommands(StreamView stream) {
    this.stream = stream;
  }

  List<Command> all() {
    return List.of(
        named("XADD")
            .brief()
            .args(
                UPDATED,
                Syntax.sequence(
                    "entry",
                    optional(Arg.flag("NOMKSTREAM")),
                    optional(TrimOptions.SYNTAX),
                    ID,
                    repeated("data", Arg.string("field"), Arg.string("value"))))
            .flags(WRITE, DENY_OOM, FAST)
            .replayedAsChanges()
            .complexity("O(1), and what trimming takes")
            .summary(
                "Adds an entry at the end of a stream, and gives its id. A * for the id, or for its"
                    + " sequence number, leaves that to the server.")
            .handler(this::add),
        named("XTRIM")
            .args(CUT, TrimOptions.SYNTAX)
            .flags(WRITE)
            .replayedAsChanges()
            .complexity("O(blocks removed)")
            .summary(
                "Removes a stream's oldest entries, down to a length or up to an id. With ~ it"
                    + " removes only whole blocks.")
            .handler(this::trim),
        named("XDEL")
            .brief()
            .args(CUT, repeated(ID))
            .flags(WRITE, FAST)
            .complexity("O(log N) for each id")
            .summary("Removes entries by their ids, and gives how many there were.")
            .handler(this::delete),
        named("XSETID")
            .args(
                UPDATED,
                ID,
                Syntax.sequence(
                    "history",
                    optional(after("ENTRIESADDED", ENTRIES_ADDED)),
                    optional(after("MAXDELETEDID", ID))))
            .flags(WRITE, DENY_OOM, FAST)
            .complexity("O(1)")
            .summary("Sets a stream's last id, and the counts that its groups' lags derive from.")
            .handler(this::setId));
  }

  private static CommandBuilder named(String name) {
    return Command.named(name).looksInside().acl(STREAM).since("5.0.0");
  }

  private void add(Call call) {
    var words = new WordCursor(call, AFTER_KEY);
    var options = new TrimOptions();
    boolean creating = true;
    while (words.hasNext()) {
      if (words.take("NOMKSTREAM", 0)) {
        creating = false;
      } else if (!options.take(words)) {
        break;
      }
    }
    Bytes idWord = words.hasNext() ? words.next() : null;
    boolean open = idWord != null && Ids.leavesSequenceOpen(idWord);
    StreamId asked =
        idWord == null || idWord.is("*") ? null : open ? Ids.open(idWord) : Ids.exact(idWord);
    Trim trim = options.finish(call.settings(), false);
    if (!words.hasNext() || words.remaining() % 2 != 0) {
      throw CommandException.wrongArity(call.command());
    }
    if (!open && StreamId.MIN.equals(asked)) {
      throw new CommandException("The ID specified in XADD must be greater than 0-0");
    }
    Key key = call.get(UPDATED);
    boolean exists = stream.findToChange(call.values(), key);
    if (!exists && !creating) {
      call.reply().nil();
      return;
    }
    StreamId id = nextId(exists ? stream.lastId() : StreamId.MIN, asked, open, call.now());
    append(call, key, exists, id, new NewEntry(call, words.position()));
    long removed = trim == null ? 0 : stream.trim(trim);
    call.addOtherBytes(removed * StreamId.BYTES);
    boolean trimmed = removed > 0;
    call.values().changed(key, ADDED);
    if (trimmed) {
      call.values().changed(key, TRIMMED);
    }
    addEffect(call, trimmed, id, words.position());
    id.writeTo(call.reply());
  }

  private static StreamId nextId(
      StreamId last, @Nullable StreamId asked, boolean openSequence, long nowMillis) {
    if (last.equals(StreamId.MAX)) {
      throw new CommandException(
          "The stream has exhausted the last possible ID, unable to add more items");
    }
    if (asked == null) {
      return Long.compareUnsigned(nowMillis, last.millis()) > 0
          ? new StreamId(nowMillis, 0)
          : last.next();
    }
    StreamId id =
        openSequence && asked.millis() == last.millis()
            ? new StreamId(last.millis(), last.sequence() + 1)
            : asked;
    if (!last.isBefore(id)) {
      throw new CommandException(
          "The ID specified in XADD is equal or smaller than the target stream top item");
    }
    return id;
  }

  private void append(Call call, Key key, boolean exists, StreamId id, NewEntry entry) {
    if (!exists) {
      stream.create(call.values(), key);
    }
    try {
      stream.append(id, entry);
    } catch (MemoryRefusedException e) {
      if (!exists) {
        call.values().abandon(key);
      }
      throw e;
    }
  }

  /// Blocks may be cut differently where this is replayed, so it trims to an exact length.
  private void addEffect(Call call, boolean trimmed, StreamId id, int firstField) {
    RespWriter effect =
        call.values()
            .effect("XADD", call.get(UPDATED), (trimmed ? 3 : 1) + call.wordCount() - firstField);
    if (effect == null) {
      return;
    }
    if (trimmed) {
      writeLength(effect);
    }
    id.writeTo(effect);
    for (int word = firstField; word < call.wordCount(); word++) {
      effect.bulk(call.word(word));
    }
  }

  private void writeLength(RespWriter effect) {
    effect.bulk("MAXLEN");
    effect.bulkDecimal(stream.length());
  }

  private void trim(Call call) {
    var options = new TrimOptions();
    for (var words = new WordCursor(call, AFTER_KEY); words.hasNext(); ) {
      if (!options.take(words)) {
        throw CommandException.syntax();
      }
    }
    Trim trim = requireNonNull(options.finish(call.settings(), true));
    long removed = stream.findToChange(call.values(), call.get(CUT)) ? stream.trim(trim) : 0;
    if (removed > 0) {
      call.values().changed(call.get(CUT), TRIMMED);
      RespWriter effect = call.values().effect("XTRIM", call.get(CUT), 2);
      if (effect != null) {
        writeLength(effect);
      }
    }
    call.reply().integer(removed);
  }

  private void delete(Call call) {
    long deleted = 0;
    if (stream.findToChange(call.values(), call.get(CUT))) {
      for (StreamId id : Ids.all(call, ID)) {
        deleted += stream.delete(id) ? 1 : 0;
      }
    }
    if (deleted > 0) {
      call.values().changed(call.get(CUT), DELETED);
    }
    call.reply().integer(deleted);
  }

  private void setId(Call call) {
    StreamId id = Ids.exact(call.get(ID));
    long added = -1;
    StreamId maxDeleted = StreamId.MIN;
    for (var words = new WordCursor(call, AFTER_KEY + 1); words.hasNext(); ) {
      if (words.take("ENTRIESADDED", 1)) {
        added = words.next(ENTRIES_ADDED);
      } else if (words.take("MAXDELETEDID", 1)) {
        maxDeleted = Ids.exact(words.next());
        requireNotBefore(id, maxDeleted, "the provided max_deleted_entry_id");
      } else {
        throw CommandException.syntax();
      }
    }
    if (!stream.findToChange(call.values(), call.get(UPDATED))) {
      throw new CommandException("no such key");
    }
    requireNotBefore(id, stream.maxDeletedId(), "current max_deleted_entry_id");
    requireNotBefore(
        id, stream.cursor.last() ? stream.cursor.id() : StreamId.MIN, "the target stream top item");
    if (added >= 0 && added < stream.length()) {
      throw new CommandException(
          "The entries_added specified in XSETID is smaller than the target stream length");
    }
    stream.setHistory(
        id,
        added >= 0 ? added : stream.entriesAdded(),
        maxDeleted.equals(StreamId.MIN) ? stream.maxDeletedId() : maxDeleted);
    call.values().changed(call.get(UPDATED), ID_SET);
    call.reply().ok();
  }

  private static void requireNotBefore(StreamId id, StreamId bound, String what) {
    if (id.isBefore(bound)) {
      throw new CommandException("The ID specified in XSETID is smaller than " + what);
    }
  }
}
