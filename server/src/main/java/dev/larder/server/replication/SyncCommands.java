package dev.larder.server.replication;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_MULTI;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.server.config.FileErrors;
import dev.larder.store.Bytes;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/// The commands that a replica sends its primary.
record SyncCommands(
    Context context,
    Replication replication,
    Downstream downstream,
    Upstream upstream,
    Acknowledgements acknowledgements,
    Failover failover) {
  private static final BytesArg STREAM = Arg.string("replicationid");
  private static final LongArg OFFSET = Arg.integer("offset");
  private static final BytesArg OPTION = Arg.string("option");
  private static final LongArg PORT = Arg.integer("port").between(0, 0xFFFF);
  private static final LongArg SWITCH = Arg.integer("switch").between(0, 1);
  private static final int LONGEST_WORD = 255;
  private static final int MOST_CAPABILITIES = 32;

  List<Command> all() {
    return List.of(
        Command.named("PSYNC")
            .args(STREAM, OFFSET, optional(repeated(OPTION)))
            .flags(ADMIN, NO_SCRIPT, NO_MULTI)
            .since("2.8.0")
            .complexity("O(size of all data), unless the backlog reaches the offset")
            .summary(
                "For replicas: asks for the replication stream from an offset on, or else from a"
                    + " snapshot.")
            .handler(this::psync),
        Command.named("SYNC")
            .flags(ADMIN, NO_SCRIPT, NO_MULTI)
            .since("1.0.0")
            .complexity("O(size of all data)")
            .summary("For tools: asks for a snapshot, and the replication stream after it.")
            .handler(call -> admit(call, "?", -1, false)),
        Command.named("REPLCONF")
            .args(optional(repeated(OPTION)))
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE, ALLOW_BUSY)
            .since("3.0.0")
            .complexity("O(1)")
            .summary(
                "For replicas: says where one listens, what it can do, and how far it has come.")
            .handler(this::configure));
  }

  private void psync(Call call) {
    String id = call.get(STREAM).text(LONGEST_WORD).replaceAll("[^\\p{Graph}]", "?");
    long offset = call.get(OFFSET) - 1;
    if (call.wordCount() > 3 && call.word(3).is(PrimaryLink.FAILOVER)) {
      if (replication.isPrimary()) {
        throw new CommandException("PSYNC FAILOVER can't be sent to a master.");
      }
      if (!id.equalsIgnoreCase(replication.id())) {
        throw new CommandException("PSYNC FAILOVER replid must match my replid.");
      }
      replication.promote();
    }
    admit(call, id, offset, true);
  }

  private void admit(Call call, String id, long offset, boolean acknowledges) {
    Session session = call.session();
    if (session.type == ClientType.REPLICA) {
      // An error would end up in its stream.
      return;
    }
    if (session.type != ClientType.NORMAL || session.monitoring) {
      throw new CommandException("SYNC and PSYNC need a connection that does nothing else");
    }
    if (failover.isUnderWay()) {
      throw new CommandException("NOMASTERLINK", "Can't SYNC while failing over");
    }
    if (!replication.isPrimary() && !upstream.isUp()) {
      throw new CommandException("NOMASTERLINK", "Can't SYNC while not connected with my master");
    }
    Replica replica = downstream.of(session);
    replica.acknowledges = acknowledges;
    try {
      downstream.admit(replica, id, offset);
    } catch (IOException e) {
      throw new CommandException("Cannot make a file for the snapshot: " + FileErrors.reason(e));
    }
  }

  private void configure(Call call) {
    if (call.wordCount() % 2 == 0) {
      throw CommandException.syntax();
    }
    for (int word = 1; word < call.wordCount(); word += 2) {
      if (call.word(word).is("ACK")) {
        acknowledge(call, word + 1);
        return;
      }
      if (call.word(word).is("GETACK")) {
        // The follower answers, once it has run the requests around this one.
        return;
      }
      introduce(
          downstream.of(call.session()), call.word(word).text(LONGEST_WORD), call.word(word + 1));
    }
    call.reply().ok();
  }

  private void acknowledge(Call call, int word) {
    if (call.session().type == ClientType.REPLICA) {
      boolean onDisk = call.wordCount() > word + 2 && call.word(word + 1).is("FACK");
      acknowledgements.note(
          downstream.of(call.session()),
          OFFSET.parse(call.word(word)),
          onDisk ? OFFSET.parse(call.word(word + 2)) : -1);
    }
  }

  private static void introduce(Replica replica, String option, Bytes value) {
    switch (option.toLowerCase(Locale.ROOT)) {
      case "listening-port" -> replica.port = (int) PORT.parse(value);
      case "ip-address" -> replica.host = host(value);
      case "rdb-only" -> replica.snapshotOnly = SWITCH.parse(value) == 1;
      case "capa" -> {
        if (replica.capabilities.size() < MOST_CAPABILITIES) {
          replica.capabilities.add(value.text(LONGEST_WORD).toLowerCase(Locale.ROOT));
        }
      }
      default -> throw new CommandException("Unrecognized REPLCONF option: " + option);
    }
  }

  private static String host(Bytes value) {
    if (value.length() > LONGEST_WORD || !value.text().matches("[\\p{Graph}&&[^,=]]+")) {
      throw new CommandException("REPLCONF ip-address provided by replica instance is no host");
    }
    return value.text();
  }
}
