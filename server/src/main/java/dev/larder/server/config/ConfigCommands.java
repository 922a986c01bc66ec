package dev.larder.server.config;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.server.config.Setting.Kind;
import dev.larder.server.config.Setting.Trait;
import dev.larder.store.Glob;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// `CONFIG` and its subcommands.
public final class ConfigCommands {
  private static final BytesArg PARAMETER = Arg.string("parameter");
  private static final BytesArg VALUE = Arg.string("value");
  private static final int FIRST_PARAMETER_WORD = 2;

  private final Configuration configuration;
  private final Predicate<Session> mayChangeProtected;
  private final Runnable resetStatistics;
  private final System.Logger log;
  private final Map<String, Consumer<Call>> answers = new HashMap<>();

  public ConfigCommands(
      Configuration configuration,
      Predicate<Session> mayChangeProtected,
      Runnable resetStatistics,
      System.Logger log) {
    this.configuration = configuration;
    this.mayChangeProtected = mayChangeProtected;
    this.resetStatistics = resetStatistics;
    this.log = log;
  }

  /// Leaves to `answer` the reply to each `CONFIG SET` that names a setting and succeeds.
  public void answerChangesOf(String name, Consumer<Call> answer) {
    answers.put(name, answer);
  }

  public List<Command> all() {
    return List.of(
        Command.named("CONFIG")
            .since("2.0.0")
            .complexity("Depends on the subcommand")
            .summary("Reads and changes the server's settings.")
            .subcommands(
                subcommand("GET", "2.0.0")
                    .args(repeated(PARAMETER))
                    .summary("Returns the settings whose names match any of the patterns.")
                    .handler(this::get),
                subcommand("SET", "2.0.0")
                    .args(repeated("data", PARAMETER, VALUE))
                    .summary("Changes all of the given settings, or none.")
                    .handler(this::set),
                subcommand("REWRITE", "2.8.0")
                    .summary("Updates the configuration file to give the present settings.")
                    .handler(this::rewrite),
                subcommand("RESETSTAT", "2.0.0")
                    .summary("Sets the counters in INFO back to zero.")
                    .handler(this::resetStatistics))
            .container());
  }

  private static CommandBuilder subcommand(String word, String since) {
    return Command.named("CONFIG " + word)
        .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
        .since(since)
        .complexity("O(settings)");
  }

  private void get(Call call) {
    var found = new TreeMap<String, Setting<?>>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < call.count(PARAMETER); i++) {
      String pattern = call.get(PARAMETER, i).text();
      if (pattern.chars().noneMatch(character -> "*?[".indexOf(character) >= 0)) {
        find(pattern).ifPresent(setting -> found.putIfAbsent(pattern, setting));
        continue;
      }
      var glob = new Glob(pattern.toLowerCase(Locale.ROOT));
      for (Setting<?> setting : configuration.settings()) {
        if (!setting.is(Trait.HIDDEN) && !setting.is(Trait.INSTRUCTION)) {
          setting.names().stream().filter(glob::matches).forEach(name -> found.put(name, setting));
        }
      }
    }
    call.reply().map(found.size());
    found.forEach(
        (name, setting) -> {
          call.reply().bulk(name);
          call.reply().bulk(setting.text());
        });
  }

  private void set(Call call) {
    redactSecrets(call);
    if (call.wordCount() % 2 != 0) {
      throw CommandException.syntax();
    }
    var values = new LinkedHashMap<String, String>();
    for (int i = 0; i < call.count(PARAMETER); i++) {
      String name = call.get(PARAMETER, i).text();
      checkChangeable(name, call.session());
      if (values.put(name.toLowerCase(Locale.ROOT), call.get(VALUE, i).text()) != null) {
        throw failure(name, "duplicate parameter");
      }
    }
    configuration.change(values, ConfigCommands::failure);
    List<String> inVain =
        values.keySet().stream()
            .filter(name -> configuration.get(name).kind() == Kind.KEPT)
            .toList();
    logInVain(log, inVain);
    values.keySet().stream()
        .filter(answers::containsKey)
        .findFirst()
        .map(answers::get)
        .ifPresentOrElse(answer -> answer.accept(call), call.reply()::ok);
  }

  /// Names, in one line, settings that were accepted and have no effect.
  public static void logInVain(System.Logger log, List<String> names) {
    if (!names.isEmpty()) {
      log.log(Level.INFO, "These settings have no effect on Larder: " + String.join(", ", names));
    }
  }

  private void redactSecrets(Call call) {
    for (int word = FIRST_PARAMETER_WORD; word + 1 < call.wordCount(); word += 2) {
      // An unknown name may be a misspelling of a secret one.
      if (find(call.word(word).text()).map(setting -> setting.is(Trait.SECRET)).orElse(true)) {
        call.redact(word + 1);
      }
    }
  }

  private void checkChangeable(String name, Session session) {
    Setting<?> setting =
        find(name)
            .orElseThrow(
                () ->
                    new CommandException(
                        "Unknown option or number of arguments for CONFIG SET - '" + name + "'"));
    if (setting.is(Trait.FIXED)) {
      throw failure(name, "can't set immutable config");
    }
    if (setting.is(Trait.PROTECTED) && !mayChangeProtected.test(session)) {
      throw failure(name, "can't set protected config");
    }
  }

  private Optional<Setting<?>> find(String name) {
    return configuration.find(name).filter(setting -> !setting.is(Trait.INSTRUCTION));
  }

  private static CommandException failure(String name, String reason) {
    return new CommandException(
        "CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
  }

  private void rewrite(Call call) {
    Path file =
        configuration
            .file()
            .orElseThrow(() -> new CommandException("The server is running without a config file"));
    try {
      Rewriter.rewrite(configuration, file);
    } catch (IOException | IllegalArgumentException e) {
      String reason =
          e instanceof IOException failure ? FileErrors.reason(failure) : e.getMessage();
      log.log(Level.WARNING, "Cannot rewrite " + file + ": " + reason);
      throw new CommandException(ByteText.encode("Rewriting config file: " + reason));
    }
    log.log(Level.INFO, "Rewrote " + file);
    call.reply().ok();
  }

  private void resetStatistics(Call call) {
    resetStatistics.run();
    call.reply().ok();
  }
}
