package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.SCRIPTING;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.Syntax;
import dev.larder.resp.RespWriter;
import dev.larder.store.Glob;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// `FUNCTION`, but for its subcommands that need the snapshot encoding.
final class FunctionCommands {
  private static final Flag REPLACE = Arg.flag("REPLACE");
  private static final Flag WITH_CODE = Arg.flag("WITHCODE");
  private static final BytesArg SOURCE = Arg.string("function-code");
  private static final BytesArg LIBRARY = Arg.string("library-name");
  private static final BytesArg PATTERN = Arg.pattern("library-name-pattern");
  private static final int FIRST_ARGUMENT = 2;

  private final Libraries libraries;
  private final Watchdog watchdog;

  FunctionCommands(Libraries libraries, Watchdog watchdog) {
    this.libraries = libraries;
    this.watchdog = watchdog;
  }

  Command container() {
    return Command.named("FUNCTION")
        .acl(SCRIPTING)
        .since("7.0.0")
        .complexity("Depends on the subcommand")
        .summary("Manages the libraries of functions.")
        .subcommands(
            subcommand("LOAD")
                .args(optional(REPLACE), SOURCE)
                .flags(WRITE, DENY_OOM)
                .complexity("O(N) for N bytes of source")
                .summary("Runs a library's source to register its functions, and gives its name.")
                .handler(this::load),
            subcommand("DELETE")
                .args(LIBRARY)
                .flags(WRITE)
                .complexity("O(its functions)")
                .summary("Removes a library.")
                .handler(this::delete),
            subcommand("FLUSH")
                .args(ScriptCommands.FLUSH_MODE)
                .onMismatch(
                    Command.Mismatch.badLastWord(
                        3, "FUNCTION FLUSH only supports SYNC|ASYNC option"))
                .flags(WRITE)
                .complexity("O(functions)")
                .summary("Removes every library.")
                .handler(this::flush),
            subcommand("LIST")
                .args(optional(Syntax.after("LIBRARYNAME", PATTERN)), optional(WITH_CODE))
                .complexity("O(functions)")
                .summary("Describes the libraries and their functions.")
                .handler(this::list),
            subcommand("STATS")
                .flags(ALLOW_BUSY)
                .complexity("O(1)")
                .summary("Describes the function that is running, and counts those loaded.")
                .handler(this::stats),
            subcommand("KILL")
                .flags(ALLOW_BUSY)
                .complexity("O(1)")
                .summary("Stops a busy function that has not written.")
                .handler(call -> watchdog.kill(call, true)))
        .container();
  }

  private static CommandBuilder subcommand(String name) {
    return Command.named("FUNCTION " + name).acl(SCRIPTING).flags(NO_SCRIPT).since("7.0.0");
  }

  /// The source is the last word, even if it spells an option.
  private void load(Call call) {
    int last = call.wordCount() - 1;
    for (int word = FIRST_ARGUMENT; word < last; word++) {
      if (!call.word(word).is(REPLACE.word())) {
        throw new CommandException("Unknown option given: " + call.word(word));
      }
    }
    Libraries.Policy policy =
        last > FIRST_ARGUMENT ? Libraries.Policy.REPLACE : Libraries.Policy.APPEND;
    String name = libraries.load(call.word(last), policy, call.session().replaying);
    call.keyspace().countOtherChange();
    call.reply().bulk(name);
  }

  private void delete(Call call) {
    if (!libraries.delete(call.get(LIBRARY).text())) {
      throw new CommandException("Library not found");
    }
    call.keyspace().countOtherChange();
    call.reply().ok();
  }

  private void flush(Call call) {
    call.refuseRepeatedOptions();
    libraries.close();
    call.keyspace().countOtherChange();
    call.reply().ok();
  }

  private void list(Call call) {
    checkListOptions(call);
    var pattern = new Glob(call.has(PATTERN) ? lowerCase(call.get(PATTERN).text()) : "*");
    List<Library> listed =
        libraries.all().stream()
            .filter(library -> pattern.matches(lowerCase(library.name())))
            .toList();
    call.reply().array(listed.size());
    listed.forEach(library -> describe(call.reply(), library, call.has(WITH_CODE)));
  }

  /// Redis has errors of its own here, and takes each option once.
  private static void checkListOptions(Call call) {
    var unused = new HashSet<>(Set.of("withcode", "libraryname"));
    int word = FIRST_ARGUMENT;
    while (word < call.wordCount()) {
      String option = lowerCase(call.word(word).text());
      if (!unused.remove(option)) {
        throw new CommandException("Unknown argument " + call.word(word));
      }
      word += option.equals("libraryname") ? 2 : 1;
    }
    if (word > call.wordCount()) {
      throw new CommandException("library name argument was not given");
    }
  }

  private static void describe(RespWriter reply, Library library, boolean withCode) {
    reply.map(withCode ? 4 : 3);
    field(reply, "library_name", library.name());
    field(reply, "engine", "LUA");
    reply.bulk("functions");
    reply.array(library.members().size());
    library.members().forEach(member -> describe(reply, member));
    if (withCode) {
      field(reply, "library_code", library.source());
    }
  }

  private static void describe(RespWriter reply, Library.Member member) {
    reply.map(3);
    field(reply, "name", member.function().name());
    reply.bulk("description");
    member.description().ifPresentOrElse(reply::bulk, reply::nil);
    reply.bulk("flags");
    Set<ScriptFlag> flags = member.function().declaration().flags();
    reply.set(flags.size());
    flags.forEach(flag -> reply.simple(flag.label()));
  }

  private void stats(Call call) {
    Script running = watchdog.script();
    if (running != null && !running.isFunction()) {
      throw watchdog.busy();
    }
    RespWriter reply = call.reply();
    reply.map(2);
    reply.bulk("running_script");
    if (running == null) {
      reply.nil();
    } else {
      describeRunning(reply, running);
    }
    reply.bulk("engines");
    reply.map(1);
    reply.bulk("LUA");
    reply.map(2);
    field(reply, "libraries_count", libraries.all().size());
    field(reply, "functions_count", libraries.functionCount());
  }

  private void describeRunning(RespWriter reply, Script running) {
    List<String> request = watchdog.call().words();
    reply.map(3);
    field(reply, "name", running.name());
    reply.bulk("command");
    reply.array(request.size());
    request.forEach(reply::bulk);
    field(reply, "duration_ms", watchdog.elapsedMillis());
  }

  private static void field(RespWriter reply, String name, String value) {
    reply.bulk(name);
    reply.bulk(value);
  }

  private static void field(RespWriter reply, String name, long value) {
    reply.bulk(name);
    reply.integer(value);
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
