package dev.larder.engine.info;

import static dev.larder.engine.command.AclCategory.DANGEROUS;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.LongArg;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Commands that describe the server as a whole.
public final class InfoCommands {
  private static final BytesArg SECTION = Arg.string("section");
  private static final LongArg VERSION = Arg.integer("version");
  private static final String SHELF =
      """
       ___   ___   ___
      [___] [___] [___]
      |   | |   | |   |
      |___| |___| |___|
      =================
      """;

  private final Info info;
  private final InstantSource clock;
  private final LongSupplier requestNumber;
  private Instant time = Instant.EPOCH;
  private long timeOfRequest = -1;

  /// @param requestNumber stays the same throughout a transaction or a script
  public InfoCommands(Info info, InstantSource clock, LongSupplier requestNumber) {
    this.info = info;
    this.clock = clock;
    this.requestNumber = requestNumber;
  }

  public List<Command> all() {
    return List.of(
        Command.named("INFO")
            .args(optional(repeated(SECTION)))
            .acl(DANGEROUS)
            .flags(LOADING, STALE)
            .since("1.0.0")
            .complexity("O(clients)")
            .summary(
                "Gives the server's state and statistics: the usual sections, those named, or all.")
            .handler(this::info),
        Command.named("TIME")
            .flags(LOADING, STALE, FAST)
            .since("2.6.0")
            .complexity("O(1)")
            .summary("Gives the server's clock, as Unix seconds and microseconds.")
            .handler(this::time),
        Command.named("LOLWUT")
            .args(optional(after("VERSION", VERSION)), optional(repeated(Arg.string("ignored"))))
            .flags(READ_ONLY, FAST)
            .since("5.0.0")
            .complexity("O(1)")
            .summary("Draws a shelf of jars, and gives the server's version.")
            .handler(InfoCommands::lolwut));
  }

  private void info(Call call) {
    List<InfoSection> wanted =
        Stream.of(InfoSection.values()).filter(section -> isWanted(call, section)).toList();
    call.reply().verbatim(info.text(wanted));
  }

  private static boolean isWanted(Call call, InfoSection section) {
    if (!call.has(SECTION)) {
      return section.isDefault();
    }
    return IntStream.range(0, call.count(SECTION))
        .mapToObj(n -> call.get(SECTION, n))
        .anyMatch(
            word ->
                word.is(section.title())
                    || word.is("all")
                    || word.is("everything")
                    || (word.is("default") && section.isDefault()));
  }

  /// The keyspace's frozen time has only milliseconds, and scripts make unique names from this one.
  private void time(Call call) {
    if (timeOfRequest != requestNumber.getAsLong()) {
      timeOfRequest = requestNumber.getAsLong();
      time = clock.instant();
    }
    call.reply().array(2);
    call.reply().bulkDecimal(time.getEpochSecond());
    call.reply().bulkDecimal(time.getNano() / 1000);
  }

  private static void lolwut(Call call) {
    call.checkOptions();
    call.reply()
        .verbatim(
            SHELF
                + "Larder "
                + Versions.LARDER
                + ", answering as Redis ver. "
                + Versions.REDIS
                + "\n");
  }
}
