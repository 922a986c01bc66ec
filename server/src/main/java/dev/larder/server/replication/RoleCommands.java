package dev.larder.server.replication;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.client.ClientType;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.resp.RespWriter;
import dev.larder.server.settings.HostAndPort;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The commands that show and change a server's role.
record RoleCommands(
    Context context,
    Replication replication,
    Downstream downstream,
    Upstream upstream,
    Failover failover) {
  private static final BytesArg HOST = Arg.string("host");
  private static final BytesArg PORT = Arg.string("port");
  private static final LongArg PRIMARY_PORT =
      Arg.integer("port").between(0, 0xFFFF).failingWith("Invalid master port");
  private static final LongArg TARGET_PORT = Arg.integer("port");
  private static final Flag FORCE = Arg.flag("FORCE");
  private static final Flag ABORT = Arg.flag("ABORT");
  private static final LongArg TIMEOUT =
      Arg.integer("milliseconds")
          .between(1, Long.MAX_VALUE, "FAILOVER timeout must be greater than 0");

  List<Command> all() {
    return List.of(
        replicaOf(
            "REPLICAOF",
            "5.0.0",
            "Makes the server a replica of another, or with `NO ONE` a primary."),
        replicaOf("SLAVEOF", "1.0.0", "The older name of REPLICAOF."),
        Command.named("ROLE")
            .acl(AclCategory.ADMIN, AclCategory.DANGEROUS)
            .flags(NO_SCRIPT, LOADING, STALE, FAST)
            .since("2.8.12")
            .complexity("O(replicas)")
            .summary(
                "Tells whether the server is a primary or a replica, and how far its stream has"
                    + " come.")
            .handler(call -> describe(call.reply())),
        Command.named("FAILOVER")
            .args(
                optional(after("TO", HOST, TARGET_PORT)),
                optional(FORCE),
                optional(ABORT),
                optional(after("TIMEOUT", TIMEOUT)))
            .flags(ADMIN, NO_SCRIPT, STALE)
            .since("6.2.0")
            .complexity("O(1)")
            .summary(
                "Holds writes back until a replica has caught up, and then trades roles with it.")
            .handler(this::failOver));
  }

  /// It is let through while loading, so that it can release a replica whose full sync fails or
  /// stalls.
  private Command replicaOf(String name, String since, String summary) {
    return Command.named(name)
        .args(HOST, PORT)
        .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
        .since(since)
        .complexity("O(1)")
        .summary(summary)
        .handler(this::changeRole);
  }

  private void changeRole(Call call) {
    boolean promoting = call.get(HOST).is("NO") && call.get(PORT).is("ONE");
    // A promotion would lose a snapshot that is about to load. Another primary replaces it anyway.
    if (!(promoting ? upstream.isStranded() : upstream.isLoading())) {
      context.engine().loading().refuseIfOn();
    }
    if (failover.isUnderWay()) {
      throw new CommandException("REPLICAOF not allowed while failing over.");
    }
    if (promoting) {
      replication.promote();
      call.reply().ok();
      return;
    }
    if (call.session().type == ClientType.REPLICA) {
      throw new CommandException("Command is not valid when client is a replica.");
    }
    var address = new HostAndPort(call.get(HOST).text(), (int) PRIMARY_PORT.parse(call.get(PORT)));
    if (!address.host().matches("\\p{Graph}{1,255}")) {
      throw new CommandException("Invalid master host");
    }
    call.reply()
        .simple(
            replication.isFollowing(address) ? "OK Already connected to specified master" : "OK");
    replication.follow(address);
  }

  private void describe(RespWriter reply) {
    if (!replication.isPrimary()) {
      HostAndPort primary = context.settings().primary.orElseThrow();
      reply.array(5);
      reply.bulk("slave");
      reply.bulk(primary.host());
      reply.integer(primary.port());
      reply.bulk(upstream.state().name().toLowerCase(Locale.ROOT));
      reply.integer(upstream.isUp() ? replication.offset() : -1);
      return;
    }
    List<Replica> online = downstream.replicas().stream().filter(Replica::isOnline).toList();
    reply.array(3);
    reply.bulk("master");
    reply.integer(replication.offset());
    reply.array(online.size());
    for (Replica replica : online) {
      reply.array(3);
      reply.bulk(replica.host);
      reply.bulkDecimal(replica.port);
      reply.bulkDecimal(Math.max(0, replica.acknowledged));
    }
  }

  private void failOver(Call call) {
    call.refuseRepeatedOptions();
    if (call.has(ABORT)) {
      abort(call);
    } else {
      failover.begin(plan(call));
    }
    call.reply().ok();
  }

  private void abort(Call call) {
    if (call.wordCount() > 2) {
      throw CommandException.syntax();
    }
    require(failover.isUnderWay(), "No failover in progress.");
    failover.abort("a client asked to");
  }

  private Failover.Plan plan(Call call) {
    long deadline = Timeouts.deadline(call, call.getOr(TIMEOUT, 0));
    Optional<HostAndPort> target =
        call.has(HOST)
            ? Optional.of(
                new HostAndPort(
                    call.get(HOST).text(), Math.clamp(call.get(TARGET_PORT), -1, 0x10000)))
            : Optional.empty();
    require(!failover.isUnderWay(), "FAILOVER already in progress.");
    require(replication.isPrimary(), "FAILOVER is not valid when server is a replica.");
    require(!downstream.replicas().isEmpty(), "FAILOVER requires connected replicas.");
    require(
        !call.has(FORCE) || (call.has(TIMEOUT) && target.isPresent()),
        "FAILOVER with force option requires both a timeout and target HOST and IP.");
    target.ifPresent(this::requireOnline);
    return new Failover.Plan(target, deadline, call.has(FORCE));
  }

  private void requireOnline(HostAndPort target) {
    List<Replica> named =
        downstream.replicas().stream()
            .filter(replica -> replica.address().matches(target))
            .toList();
    require(!named.isEmpty(), "FAILOVER target HOST and PORT is not a replica.");
    require(named.stream().anyMatch(Replica::isOnline), "FAILOVER target replica is not online.");
  }

  private static void require(boolean condition, String error) {
    if (!condition) {
      throw new CommandException(error);
    }
  }
}
