package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.STRING;

import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Runner;
import dev.larder.engine.keyspace.Audience;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.stats.CommandStats;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import dev.larder.store.floating.DoublePrinter;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Runs the commands that a script calls, under the rules for scripts.
final class CommandBridge implements AutoCloseable {
  private final NativeBuffer words = new NativeBuffer();
  private final LongList wordEnds = new LongList();
  private final RepliesToLua converter = new RepliesToLua();
  private final SlotRule slotRule = new SlotRule();
  private final Runner runner;
  private final Batch batch;
  private final ScriptLink link;
  private final Watchdog watchdog;
  private final CommandStats stats;
  private Predicate<Call> permissions = _ -> true;
  private boolean allowsAnyCommand;
  private boolean readOnly;
  private boolean outOfMemory;

  CommandBridge(Runner runner, Sessions sessions, Watchdog watchdog, CommandStats stats) {
    this.runner = runner;
    this.watchdog = watchdog;
    this.stats = stats;
    batch = runner.newNestedBatch();
    link = new ScriptLink(sessions);
  }

  void checkPermissionsWith(Predicate<Call> permitted) {
    permissions = permitted;
  }

  void allowAnyCommand(boolean allowed) {
    allowsAnyCommand = allowed;
  }

  void begin(Call call, Declaration declaration) {
    link.begin(call.session());
    slotRule.begin(call, declaration);
    readOnly = call.command().is(CommandFlag.READ_ONLY) || declaration.has(ScriptFlag.NO_WRITES);
    outOfMemory = !declaration.stated() && !call.session().replaying && runner.isOutOfMemory();
  }

  void end() {
    setAudience(Audience.ALL);
    link.end();
  }

  /// Says who gets the effects of the script's next commands.
  void setAudience(Audience audience) {
    watchdog.call().keyspace().effects().setAudience(audience);
  }

  /// The protocol in which the script gets replies.
  int protocol() {
    return link.replies().protocol();
  }

  void setProtocol(int version) {
    link.replies().setProtocol(version);
  }

  /// Runs the command on the stack, pushes its reply, and returns false if that is an error.
  boolean run(Interpreter lua) {
    LuaStack stack = lua.stack();
    try {
      Command command = accept(stack);
      admit(command, lua);
      boolean succeeded = execute(command);
      converter.push(stack, link.replies().address());
      if (!command.isBrief()) {
        lua.checkpoint();
      }
      return succeeded;
    } catch (CommandException e) {
      stats.countError(e.reply());
      ErrorTables.pushCounted(stack, e.reply());
      return false;
    } finally {
      clear();
    }
  }

  /// Whether the caller may run the command on the stack.
  boolean isPermitted(LuaStack stack) {
    try {
      read(stack);
      Command command = known();
      if (command == null) {
        throw new CommandException("Invalid command passed to redis.acl_check_cmd()");
      }
      if (!command.accepts(wordEnds.size())) {
        throw new CommandException("Wrong number of args for redis.acl_check_cmd()");
      }
      return permissions.test(batch.call(0));
    } catch (CommandException e) {
      throw ErrorTables.raise(stack, e.reply());
    } finally {
      clear();
    }
  }

  @Override
  public void close() {
    batch.close();
    words.close();
    link.close();
  }

  private Command accept(LuaStack stack) {
    read(stack);
    Command command = known();
    if (command == null) {
      throw new CommandException("Unknown Redis command called from script");
    }
    return command;
  }

  private @Nullable Command known() {
    Command command = batch.command(0);
    return command != null && command.hasSubcommands() && wordEnds.size() > 1 ? null : command;
  }

  private void admit(Command command, Interpreter lua) {
    CommandException refusal = refusal(command, lua);
    if (refusal != null) {
      stats.of(command).countRejection();
      throw refusal;
    }
  }

  /// A write that was refused leaves the script as killable as it was.
  private boolean execute(Command command) {
    Keyspace keyspace = watchdog.call().keyspace();
    long changes = keyspace.changeCount();
    runner.runNested(batch);
    boolean succeeded = Memory.getByte(link.replies().address()) != '-';
    if (command.is(CommandFlag.WRITE) && (succeeded || keyspace.changeCount() != changes)) {
      watchdog.noteWrite();
    }
    return succeeded;
  }

  private @Nullable CommandException refusal(Command command, Interpreter lua) {
    if (lua.isStopped()) {
      return new CommandException(Invoker.KILLED);
    }
    if (!command.accepts(wordEnds.size())) {
      return new CommandException("Wrong number of args calling Redis command from script");
    }
    if (command.is(CommandFlag.NO_SCRIPT) && !(allowsAnyCommand && isSafeForTests(command))) {
      return new CommandException("This Redis command is not allowed from script");
    }
    if (readOnly && (command.is(CommandFlag.WRITE) || command.is(CommandFlag.MAY_REPLICATE))) {
      return new CommandException("Write commands are not allowed from read-only scripts.");
    }
    // After a first write, stopping would leave the script's work half done.
    if (outOfMemory && command.is(CommandFlag.DENY_OOM) && !watchdog.hasWritten()) {
      return CommandException.outOfMemory();
    }
    return slotRule.isInForce() ? slotRule.refusal(batch.call(0)) : null;
  }

  /// Others could re-enter the interpreter, or close it.
  private static boolean isSafeForTests(Command command) {
    return command.name().equals("debug|protocol")
        || command.name().equals("debug|sleep")
        || command.name().equals("client|list");
  }

  private void read(LuaStack stack) {
    int count = stack.top();
    if (count == 0) {
      throw new CommandException("Please specify at least one argument for this redis lib call");
    }
    long bytes = 0;
    for (int index = 1; index <= count; index++) {
      switch (stack.type(index)) {
        case STRING -> stack.appendTo(words, index);
        case NUMBER -> {
          long start = words.extend(DoublePrinter.MAX_LENGTH);
          words.truncate(bytes + DoublePrinter.write(stack.toNumber(index), start));
        }
        default ->
            throw new CommandException(
                "Lua redis lib command arguments must be strings or integers");
      }
      bytes = words.size();
      if (bytes > watchdog.memoryLimitBytes()) {
        throw LuaError.outOfMemory();
      }
      wordEnds.add(bytes);
    }
    stack.setTop(0);
    batch.requests().add(words.address(), wordEnds);
    batch.accept(link.session);
  }

  private void clear() {
    batch.clear();
    words.clear();
    wordEnds.clear();
    link.replies().clear();
  }
}
