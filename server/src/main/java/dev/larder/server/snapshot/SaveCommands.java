package dev.larder.server.snapshot;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_MULTI;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.Engine;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.debug.DebugCommands;
import dev.larder.engine.script.Libraries;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.server.config.ByteText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// `SAVE` and its kin.
public final class SaveCommands {
  private static final Flag SCHEDULE = Arg.flag("SCHEDULE");
  private static final Flag NOSAVE = Arg.flag("NOSAVE");
  private static final Flag NOFLUSH = Arg.flag("NOFLUSH");
  private static final Flag MERGE = Arg.flag("MERGE");

  private final Engine engine;
  private final Saver saver;
  private final SnapshotPlace place;
  private final Runnable beforeReplacing;

  /// @param beforeReplacing runs when other data is about to be loaded, which no effect tells of
  public SaveCommands(Engine engine, Saver saver, SnapshotPlace place, Runnable beforeReplacing) {
    this.beforeReplacing = beforeReplacing;
    this.engine = engine;
    this.saver = saver;
    this.place = place;
  }

  public List<Command> all() {
    return List.of(
        Command.named("SAVE")
            .flags(ADMIN, NO_SCRIPT, NO_MULTI)
            .since("1.0.0")
            .complexity("O(size of all data)")
            .summary("Writes a snapshot while all clients wait.")
            .handler(this::save),
        Command.named("BGSAVE")
            .args(optional(SCHEDULE))
            .flags(ADMIN, NO_SCRIPT)
            .since("1.0.0")
            .complexity("O(1)")
            .summary("Starts to write a snapshot of this moment, while clients go on.")
            .handler(this::saveInBackground),
        Command.named("LASTSAVE")
            .flags(LOADING, STALE, FAST)
            .acl(AclCategory.ADMIN, AclCategory.DANGEROUS)
            .since("1.0.0")
            .complexity("O(1)")
            .summary("Gives the Unix time of the last snapshot, or else of the start.")
            .handler(call -> call.reply().integer(saver.savedAtMillis() / 1000)));
  }

  public List<Command> debugSubcommands() {
    return List.of(
        DebugCommands.subcommand("RELOAD")
            .args(optional(NOSAVE), optional(NOFLUSH), optional(MERGE))
            .replayedAsChanges()
            .complexity("O(size of all data)")
            .summary("Writes a snapshot, and replaces all data with what loading it gives.")
            .handler(this::reload));
  }

  private void save(Call call) {
    refuseIfRunning();
    try {
      saver.save();
    } catch (IOException e) {
      throw refusal(e);
    }
    call.reply().ok();
  }

  private void saveInBackground(Call call) {
    call.checkOptions();
    refuseIfRunning();
    if (call.isNested()) {
      saver.schedule();
      call.reply().simple("Background saving scheduled");
      return;
    }
    Optional<String> failure = saver.start();
    if (failure.isPresent()) {
      throw new CommandException(ByteText.encode(failure.get()));
    }
    call.reply().simple("Background saving started");
  }

  private void reload(Call call) {
    if (call.isNested()) {
      throw new CommandException("DEBUG RELOAD cannot be part of a transaction");
    }
    if (engine.loading().isOn() || !place.exists()) {
      throw new CommandException("DEBUG RELOAD needs a server that has a dir, and has started");
    }
    try {
      if (call.has(NOSAVE)) {
        // A file that does not load must not cost the data, or be overwritten for lack of it.
        var _ = SnapshotCheck.run(place.file());
        beforeReplacing.run();
      } else {
        saver.save();
      }
    } catch (IOException e) {
      throw refusal(e);
    }
    load(call);
    call.reply().ok();
  }

  private void load(Call call) {
    try (var reader = new SnapshotReader(engine, place.file(), RdbLoader.Mode.ALL_KEYS)) {
      if (!call.has(NOFLUSH)) {
        call.keyspace().flush(call.keyspace().databases(), false);
        engine.scripting().libraries().restore(List.of(), Libraries.Policy.FLUSH, true);
        saver.noteReloaded();
      }
      if (call.has(MERGE)) {
        reader.allowMerging();
      }
      while (reader.loadSome()) {}
    } catch (IOException e) {
      throw new CommandException(
          ByteText.encode("Error trying to load the RDB dump. " + e.getMessage()));
    }
  }

  private void refuseIfRunning() {
    if (saver.isRunning()) {
      throw new CommandException("Background save already in progress");
    }
  }

  public static CommandException refusal(IOException failure) {
    return new CommandException(ByteText.encode(String.valueOf(failure.getMessage())));
  }
}
