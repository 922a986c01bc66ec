package dev.larder.sentinel.front;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.sentinel.front.Desk.NAME;
import static dev.larder.sentinel.front.Desk.subcommand;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.resp.RespWriter;
import dev.larder.sentinel.file.Monitor;
import dev.larder.sentinel.raft.Peer;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Shard;
import dev.larder.sentinel.watch.ShardWatch;
import dev.larder.server.config.SettingException;
import dev.larder.store.Glob;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/// The subcommands of `SENTINEL` that change what the whole group agrees on. Any member takes them.
record ChangeCommands(Desk desk) {
  private static final BytesArg HOST = Arg.string("ip");
  private static final BytesArg PORT = Arg.string("port");
  private static final LongArg QUORUM = Arg.integer("quorum").failingWith("Invalid quorum");
  private static final BytesArg OPTION = Arg.string("option");
  private static final BytesArg VALUE = Arg.string("value");
  private static final BytesArg PATTERN = Arg.pattern("pattern");
  private static final BytesArg JOINER = Arg.string("new-member");
  private static final BytesArg LEAVER = Arg.string("member");
  private static final Flag FORCE = Arg.flag("FORCE");

  List<Command> all() {
    return List.of(
        subcommand("MONITOR", "Starts to watch a primary.")
            .args(NAME, HOST, PORT, QUORUM)
            .handler(this::monitor),
        subcommand("REMOVE", "Stops watching a primary, and releases its servers.")
            .args(NAME)
            .handler(this::remove),
        subcommand("SET", "Changes a primary's options.")
            .args(NAME, OPTION, repeated(VALUE))
            .handler(this::set),
        subcommand("RESET", "Forgets the replicas that are gone, of the primaries that match.")
            .args(PATTERN)
            .handler(this::reset),
        subcommand(
                "FAILOVER",
                "Promotes a replica. FORCE does so even if acknowledged writes may be lost.")
            .args(NAME, optional(FORCE))
            .handler(this::failOver),
        subcommand("PEERS", "Lists the group's members, or adds or removes one.")
            .args(optional(oneOf("change", after("ADD", JOINER), after("REMOVE", LEAVER))))
            .handler(this::peers));
  }

  private void monitor(Call call) {
    long quorum = call.get(QUORUM);
    if (quorum < 1) {
      throw new CommandException("Quorum must be 1 or greater.");
    }
    String name = call.get(NAME).text();
    String host = call.get(HOST).text();
    String port = call.get(PORT).text();
    amend(
        call,
        ledger -> {
          Address primary = Address.of(host, port);
          Options options = Options.NONE.with(Options.QUORUM, List.of(Long.toString(quorum)));
          if (ledger.find(name).filter(Shard::isWatched).isPresent()) {
            throw new CommandException("Duplicate master name.");
          }
          if (ledger.watched().anyMatch(other -> other.servers().contains(primary))) {
            throw new CommandException(primary + " is watched under another name");
          }
          Shard first =
              Shard.at(Shard.checkName(name), UUID.randomUUID().toString(), primary, options);
          return ledger.find(name).map(first::succeeding).orElse(first);
        });
  }

  private void set(Call call) {
    List<String> words = call.words();
    edit(call, draft -> draft.options = with(draft.options, words.subList(3, words.size())));
  }

  private static Options with(Options options, List<String> words) {
    if (words.isEmpty()) {
      return options;
    }
    String name = words.getFirst().toLowerCase(Locale.ROOT);
    int end = 1 + Options.wordsOf(name);
    if (name.equals(Monitor.NOTIFY) || name.equals(Monitor.RECONFIGURE)) {
      throw new CommandException(
          "Reconfiguration of scripts path is denied for security reasons. Give it in the file");
    }
    if (!Options.names().contains(name) || words.size() < end) {
      throw new CommandException(
          "Unknown option or number of arguments for SENTINEL SET '" + words.getFirst() + "'");
    }
    try {
      return with(options.with(name, words.subList(1, end)), words.subList(end, words.size()));
    } catch (SettingException e) {
      throw new CommandException(
          "Invalid argument '" + words.get(1) + "' for SENTINEL SET '" + name + "'");
    }
  }

  /// Those that are still there are found again at once.
  private void reset(Call call) {
    var pattern = new Glob(call.get(PATTERN).toArray());
    List<String> names =
        desk.watch().shards().stream()
            .map(watch -> watch.shard().name())
            .filter(pattern::matches)
            .toList();
    desk.await(
        call,
        () -> {
          for (String name : names) {
            desk.group()
                .amend(ledger -> ledger.find(name).map(ChangeCommands::withoutSpareReplicas));
          }
        },
        reply -> reply.integer(names.size()));
  }

  private static Shard withoutSpareReplicas(Shard shard) {
    Predicate<Address> needed =
        replica ->
            replica.equals(shard.announced())
                || shard.rosters().stream()
                    .anyMatch(roster -> roster.memberAt(replica).isPresent());
    return shard.edit(draft -> draft.replicas.removeIf(needed.negate()));
  }

  /// Whatever server was next watched under a shard's name would get its slots.
  private void remove(Call call) {
    if (desk.group().consensus().ledger().slotMap().find(call.get(NAME).text()).isPresent()) {
      throw new CommandException("That is a shard of the cluster. Use larder cluster remove-shard");
    }
    edit(call, draft -> draft.phase = Phase.REMOVED);
  }

  private void failOver(Call call) {
    boolean forced = call.has(FORCE);
    ShardWatch watch = desk.shard(call);
    if (watch.shard().phase() == Phase.SERVING && !watch.hasCandidate(forced)) {
      throw new CommandException("NOGOODSLAVE", "No suitable replica to promote");
    }
    edit(
        call,
        draft -> {
          if (draft.phase != Phase.SERVING && !forced) {
            throw new CommandException("INPROG", "Failover already in progress");
          }
          draft.phase = forced ? Phase.FORCING : Phase.SWITCHING;
        });
  }

  private void peers(Call call) {
    if (call.has(JOINER)) {
      String joiner = call.get(JOINER).text();
      desk.await(call, () -> desk.group().add(Peer.parse(joiner)), RespWriter::ok);
    } else if (call.has(LEAVER)) {
      String leaver = call.get(LEAVER).text().replaceFirst("@.*", "");
      desk.await(call, () -> desk.group().remove(Address.parse(leaver)), RespWriter::ok);
    } else {
      List<Peer> members = desk.group().members();
      call.reply().array(members.size());
      members.forEach(member -> call.reply().bulk(member.toString()));
    }
  }

  private void edit(Call call, Consumer<Shard.Draft> change) {
    String name = desk.shard(call).shard().name();
    amend(
        call,
        ledger ->
            ledger.find(name).filter(Shard::isWatched).orElseThrow(Desk::noSuchShard).edit(change));
  }

  private void amend(Call call, Function<Ledger, Shard> change) {
    desk.await(call, () -> desk.group().amend(change.andThen(Optional::of)), RespWriter::ok);
  }
}
