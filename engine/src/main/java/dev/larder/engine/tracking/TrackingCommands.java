package dev.larder.engine.tracking;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.connection.ClientCommands.subcommand;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.tracking.Tracker.Mode;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The subcommands of `CLIENT` that concern client-side caching.
final class TrackingCommands {
  private enum Switch {
    ON,
    OFF
  }

  private enum Answer {
    YES,
    NO
  }

  private static final ChoiceArg<Switch> STATUS = Arg.choice("status", Switch.class);
  private static final LongArg REDIRECT = Arg.integer("client-id");
  private static final Flag BCAST = Arg.flag("BCAST");
  private static final Flag OPTIN = Arg.flag("OPTIN");
  private static final Flag OPTOUT = Arg.flag("OPTOUT");
  private static final Flag NOLOOP = Arg.flag("NOLOOP");
  private static final ChoiceArg<Answer> CACHING = Arg.choice("mode", Answer.class);
  private static final int FIRST_OPTION_WORD = 3;

  private final Tracking tracking;
  private final Sessions sessions;

  TrackingCommands(Tracking tracking, Sessions sessions) {
    this.tracking = tracking;
    this.sessions = sessions;
  }

  List<Command> all() {
    return List.of(
        subcommand("TRACKING", "6.0.0")
            .args(
                STATUS,
                optional(after("REDIRECT", REDIRECT)),
                optional(after("PREFIX", Arg.string("prefix"))),
                optional(BCAST),
                optional(OPTIN),
                optional(OPTOUT),
                optional(NOLOOP))
            .complexity("O(N^2) for N prefixes")
            .summary(
                "Sets whether this connection is told of changes to the keys that it reads, or to"
                    + " all that have some prefixes.")
            .handler(this::setTracking),
        subcommand("CACHING", "6.0.0")
            .args(CACHING)
            .summary("Says whether the keys that the next command reads are tracked.")
            .handler(this::caching),
        subcommand("GETREDIR", "6.0.0")
            .summary(
                "Gives the id of the connection that gets this one's invalidations: 0 for itself,"
                    + " -1 if it does not track.")
            .handler(call -> call.reply().integer(redirectId(tracking.of(call.session())))),
        subcommand("TRACKINGINFO", "6.2.0")
            .summary("Describes how this connection tracks keys.")
            .handler(this::describe));
  }

  private void setTracking(Call call) {
    call.checkOptions();
    if (valuesOf("REDIRECT", call).size() > 1) {
      throw new CommandException("A client can only redirect to a single other client");
    }
    Session redirect = call.has(REDIRECT) ? find(call.get(REDIRECT)) : null;
    if (call.get(STATUS) == Switch.ON) {
      turnOn(call, redirect);
    } else {
      tracking.turnOff(call.session());
    }
    call.reply().ok();
  }

  private void turnOn(Call call, @Nullable Session redirect) {
    Tracker old = tracking.of(call.session());
    List<String> prefixes = valuesOf("PREFIX", call);
    if (!call.has(BCAST) && !prefixes.isEmpty()) {
      throw new CommandException("PREFIX option requires BCAST mode to be enabled");
    }
    Mode mode = mode(call, old);
    checkOverlaps(prefixes, old == null ? Set.of() : old.prefixes);
    Tracker tracker =
        tracking.turnOn(
            call.session(), mode == Mode.BCAST && prefixes.isEmpty() ? List.of("") : prefixes);
    tracker.mode = mode;
    tracker.noLoop = call.has(NOLOOP);
    tracker.redirect = redirect;
    tracker.redirectBroken = false;
  }

  private static Mode mode(Call call, @Nullable Tracker old) {
    if (old != null && (old.mode == Mode.BCAST) != call.has(BCAST)) {
      throw cannotSwitch("BCAST mode on/off");
    }
    if (call.has(BCAST) && (call.has(OPTIN) || call.has(OPTOUT))) {
      throw new CommandException("OPTIN and OPTOUT are not compatible with BCAST");
    }
    if (call.has(OPTIN) && call.has(OPTOUT)) {
      throw new CommandException("You can't specify both OPTIN mode and OPTOUT mode");
    }
    if (old != null
        && ((call.has(OPTIN) && old.mode == Mode.OPTOUT)
            || (call.has(OPTOUT) && old.mode == Mode.OPTIN))) {
      throw cannotSwitch("OPTIN/OPTOUT mode");
    }
    return call.has(BCAST)
        ? Mode.BCAST
        : call.has(OPTIN) ? Mode.OPTIN : call.has(OPTOUT) ? Mode.OPTOUT : Mode.DEFAULT;
  }

  private static CommandException cannotSwitch(String what) {
    return new CommandException(
        "You can't switch "
            + what
            + " before disabling tracking for this client, and then re-enabling it with a different"
            + " mode.");
  }

  private static void checkOverlaps(List<String> added, Set<String> existing) {
    for (int i = 0; i < added.size(); i++) {
      checkOverlaps(added.get(i), existing, "an existing");
      checkOverlaps(added.get(i), added.subList(i + 1, added.size()), "another provided");
    }
  }

  private static void checkOverlaps(String prefix, Collection<String> others, String which) {
    for (String other : others) {
      if (prefix.startsWith(other) || other.startsWith(prefix)) {
        throw new CommandException(
            "Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
                .formatted(prefix, which, other));
      }
    }
  }

  /// Every value of an option, where a declaration gives only the last.
  private static List<String> valuesOf(String option, Call call) {
    var values = new ArrayList<String>();
    for (int word = FIRST_OPTION_WORD; word < call.wordCount(); ) {
      Bytes name = call.word(word);
      if (name.is(option)) {
        values.add(call.word(word + 1).text());
      }
      word += name.is("PREFIX") || name.is("REDIRECT") ? 2 : 1;
    }
    return values;
  }

  private Session find(long id) {
    return sessions.all().stream()
        .filter(session -> session.id == id && !session.isClosing())
        .findAny()
        .orElseThrow(
            () -> new CommandException("The client ID you want redirect to does not exist"));
  }

  private void caching(Call call) {
    Tracker tracker = tracking.of(call.session());
    if (tracker == null) {
      throw new CommandException(
          "CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or"
              + " OPTOUT mode enabled");
    }
    Answer answer = call.get(CACHING);
    Mode needed = answer == Answer.YES ? Mode.OPTIN : Mode.OPTOUT;
    if (tracker.mode != needed) {
      throw new CommandException(
          "CLIENT CACHING %s is only valid when tracking is enabled in %s mode."
              .formatted(answer, needed));
    }
    tracker.cachingGiven = true;
    call.reply().ok();
  }

  private void describe(Call call) {
    Tracker tracker = tracking.of(call.session());
    List<String> flags = tracker == null ? List.of("off") : flags(tracker);
    Set<String> prefixes = tracker == null ? Set.of() : tracker.prefixes;
    RespWriter reply = call.reply();
    reply.map(3);
    reply.bulk("flags");
    reply.set(flags.size());
    flags.forEach(reply::bulk);
    reply.bulk("redirect");
    reply.integer(redirectId(tracker));
    reply.bulk("prefixes");
    reply.array(prefixes.size());
    prefixes.forEach(reply::bulk);
  }

  private static List<String> flags(Tracker tracker) {
    var flags = new ArrayList<>(List.of("on"));
    if (tracker.mode != Mode.DEFAULT) {
      flags.add(tracker.mode.name().toLowerCase(Locale.ROOT));
      if (tracker.cachingGiven) {
        flags.add(tracker.mode == Mode.OPTIN ? "caching-yes" : "caching-no");
      }
    }
    if (tracker.noLoop) {
      flags.add("noloop");
    }
    if (tracker.redirectBroken) {
      flags.add("broken_redirect");
    }
    return flags;
  }

  private static long redirectId(@Nullable Tracker tracker) {
    return tracker == null ? -1 : tracker.redirectId();
  }
}
