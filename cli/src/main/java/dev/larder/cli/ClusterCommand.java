package dev.larder.cli;

import dev.larder.sentinel.state.Address;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.SettingException;
import dev.larder.server.settings.HostAndPort;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/// `larder cluster`. The sentinels carry out every move, so ending the command ends none.
@Command(
    name = "cluster",
    subcommands = ImportCommand.class,
    description = "Makes, shows and reshapes a cluster, through its sentinels.",
    customSynopsis = "larder cluster COMMAND [OPTIONS]",
    footer =
        "%nA SHARD is PRIMARY[,REPLICA...], each as HOST:PORT. REDISCLI_AUTH gives their password.")
final class ClusterCommand {
  private static final String SHARDS =
      "An empty primary and its replicas, as HOST:PORT[,HOST:PORT...].";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Prints this help.")
  boolean help;

  @Option(
      names = "--sentinel",
      paramLabel = "URL",
      split = ",",
      scope = ScopeType.INHERIT,
      description = "One or more sentinels, as HOST:PORT or URLs; 127.0.0.1:26379 by default.")
  List<String> sentinels = new ArrayList<>();

  @Option(
      names = "--down-after-milliseconds",
      paramLabel = "MS",
      scope = ScopeType.INHERIT,
      description = "How long a new shard's primary may be silent; 5000 by default.")
  int downAfterMillis = 5000;

  @Mixin AccessOptions access = new AccessOptions();

  @Command(name = "create", description = "Makes a cluster of these shards.")
  int create(
      @Parameters(paramLabel = "SHARD", arity = "1..*", description = SHARDS) List<String> shards)
      throws InterruptedException {
    if (!group().map().shards().isEmpty()) {
      throw new IllegalArgumentException("These sentinels have a cluster already. Use add-shard.");
    }
    add(shards);
    return status();
  }

  @Command(
      name = "status",
      description = "Shows the shards, and fails if a primary does not answer.")
  int status() {
    return existing().describe() ? 0 : 1;
  }

  @Command(
      name = "add-shard",
      description = "Adds shards, and moves their share of the slots to them.")
  int addShard(
      @Parameters(paramLabel = "SHARD", arity = "1..*", description = SHARDS) List<String> shards)
      throws InterruptedException {
    Operator operator = existing();
    add(shards);
    operator.balance(List.of());
    return status();
  }

  @Command(
      name = "remove-shard",
      description = "Moves a shard's slots to the others, and lets its servers go.")
  int removeShard(
      @Parameters(paramLabel = "NAME", description = "Its name, or a node's HOST:PORT.")
          String name)
      throws InterruptedException {
    existing().remove(ByteText.encode(name));
    return status();
  }

  @Command(name = "rebalance", description = "Gives every shard as many slots.")
  int rebalance() throws InterruptedException {
    existing().balance(List.of());
    return status();
  }

  private void add(List<String> shards) throws InterruptedException {
    var options = new ArrayList<>(List.of("down-after-milliseconds", "" + downAfterMillis));
    List<String> login = access.read().login();
    if (!login.isEmpty()) {
      options.addAll(List.of("auth-user", login.getFirst(), "auth-pass", login.getLast()));
    }
    new Enlistment(group(), access.read(), System.out)
        .add(shards.stream().map(ClusterCommand::servers).toList(), options);
  }

  private static List<HostAndPort> servers(String shard) {
    try {
      return Stream.of(shard.split(",", -1))
          .map(Address::parse)
          .map(Address::asHostAndPort)
          .toList();
    } catch (SettingException e) {
      throw new IllegalArgumentException("'" + shard + "' is not HOST:PORT[,HOST:PORT...]", e);
    }
  }

  Operator existing() {
    SentinelGroup group = group();
    if (group.map().shards().isEmpty()) {
      throw new IllegalArgumentException("These sentinels have no cluster. Use create.");
    }
    return new Operator(group, System.out);
  }

  private SentinelGroup group() {
    List<String> urls = sentinels.isEmpty() ? List.of("127.0.0.1:26379") : sentinels;
    return new SentinelGroup(urls.stream().map(access.read()::toUrl).toList());
  }
}
