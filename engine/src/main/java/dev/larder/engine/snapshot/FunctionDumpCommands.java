package dev.larder.engine.snapshot;

import static dev.larder.engine.command.AclCategory.SCRIPTING;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.script.Libraries.Policy;
import dev.larder.store.Bytes;
import java.util.ArrayList;
import java.util.List;

/// `FUNCTION DUMP` and `FUNCTION RESTORE`.
final class FunctionDumpCommands {
  private static final BytesArg PAYLOAD = Arg.string("serialized-value");
  private static final ChoiceArg<Policy> POLICY =
      Arg.choice("policy", Policy.class)
          .failingWith(
              "Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.");

  private final Rdb rdb;

  FunctionDumpCommands(Rdb rdb) {
    this.rdb = rdb;
  }

  List<Command> all() {
    return List.of(
        Command.named("FUNCTION DUMP")
            .acl(SCRIPTING)
            .flags(NO_SCRIPT)
            .since("7.0.0")
            .complexity("O(N) for N bytes of source")
            .summary("Gives all libraries as bytes that FUNCTION RESTORE takes, here or in Redis.")
            .handler(call -> rdb.payloads().writeLibraries(call.reply())),
        Command.named("FUNCTION RESTORE")
            .args(PAYLOAD, optional(POLICY))
            .onMismatch(Command.Mismatch.SEE_HELP)
            .acl(SCRIPTING)
            .flags(WRITE, DENY_OOM, NO_SCRIPT)
            .since("7.0.0")
            .complexity("O(N) for N bytes of source")
            .summary("Loads all of the libraries that FUNCTION DUMP gave, or none.")
            .handler(this::restore));
  }

  private void restore(Call call) {
    Policy policy = call.has(POLICY) ? call.get(POLICY) : Policy.APPEND;
    rdb.libraries.restore(sourcesIn(call.get(PAYLOAD)), policy, call.session().replaying);
    call.keyspace().countOtherChange();
    call.reply().ok();
  }

  private static List<String> sourcesIn(Bytes payload) {
    var _ = Payloads.verify(payload);
    var sources = new ArrayList<String>();
    try (RdbInput in = Payloads.contentOf(payload)) {
      while (in.remaining() > 0) {
        if (in.int8() != Opcode.FUNCTIONS) {
          throw new CommandException("given type is not a function");
        }
        sources.add(in.string().text());
      }
    } catch (RdbException e) {
      throw new CommandException("Failed loading library payload");
    }
    return sources;
  }
}
