package dev.larder.cli.importer;

import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.settings.HostAndPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// One import, driven by one thread. Each of its steps may end in an [ImportFailure].
public final class ClusterImport implements AutoCloseable {
  /// The environment's variable for the source's password.
  public static final String PASSWORD_VARIABLE = "LARDER_SOURCE_AUTH";

  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final int MOST_SECONDS_UNTIL_QUIET = 30;

  private final Supplier<SlotMap> currentMap;
  private final SlotMap map;
  private final Consumer<String> notes;
  private final Outlets outlets;
  private final Functions functions;
  private final List<Tap> taps;
  private final List<Future<Boolean>> tasks = new ArrayList<>();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  /// Checks both clusters, and changes neither.
  ///
  /// @param source any of its nodes
  /// @param target asks the sentinels for their map
  /// @param notes hears, on any thread, what the user should know
  public ClusterImport(
      HostAndPort source,
      NodeLink.Pass sourcePass,
      Supplier<SlotMap> target,
      NodeLink.Pass targetPass,
      Consumer<String> notes) {
    this.notes = notes;
    currentMap = target;
    map = target.get();
    var cluster = new SourceCluster(source, sourcePass);
    if (cluster.primaries().stream().anyMatch(primary -> isOnMap(primary.id()))) {
      throw new ImportFailure(
          source + " is a node of this cluster. Name one of the cluster to copy");
    }
    String name = UUID.randomUUID().toString();
    Supplier<Outlets> connect = () -> new Outlets(map, targetPass, name);
    outlets = connect.get();
    functions = new Functions(outlets);
    taps =
        cluster.primaries().stream()
            .map(primary -> new Tap(cluster, primary, connect, notes))
            .toList();
  }

  /// Returns once the target has caught up with the source, and runs `meanwhile` often.
  public void copy(Runnable meanwhile) throws InterruptedException {
    taps.forEach(tap -> tasks.add(threads.submit(tap)));
    catchUp(false, meanwhile);
    functions.clash().ifPresent(notes);
  }

  /// From 0 to 1.
  public double shareCopied() {
    return taps.stream().mapToDouble(Tap::shareCopied).average().orElseThrow();
  }

  /// Those of the snapshots.
  public long keysCopied() {
    return taps.stream().mapToLong(Tap::keysCopied).sum();
  }

  public void followUntil(BooleanSupplier done) throws InterruptedException {
    for (boolean last = false; !last; ) {
      last = done.getAsBoolean();
      tasks.forEach(ClusterImport::requireSound);
      outlets.ping();
      functions.copy(
          taps.stream().flatMap(tap -> tap.libraries().stream()).collect(Collectors.toSet()));
      Thread.sleep(last ? Duration.ZERO : POLL);
    }
  }

  /// Returns once the source has taken no write for a moment, and the target and its replicas have
  /// all that it took.
  public void finish() throws InterruptedException {
    catchUp(false, () -> {});
    for (int seconds = 0; !staysQuiet(); seconds++) {
      if (seconds == 0) {
        notes.accept(
            "The source still takes writes. Waiting %d s for them to end."
                .formatted(MOST_SECONDS_UNTIL_QUIET));
      } else if (seconds >= MOST_SECONDS_UNTIL_QUIET) {
        throw new ImportFailure("The source still takes writes");
      }
    }
    catchUp(true, () -> {});
    if (functions.clash().isPresent()) {
      throw new ImportFailure(functions.clash().get());
    }
    outlets.tellAll(List.of(List.of("CLUSTER", "INGESTED")));
    outlets.all().forEach(this::awaitReplicas);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
    outlets.close();
  }

  private boolean isOnMap(String nodeId) {
    return map.shards().stream().anyMatch(shard -> shard.primary().id().equals(nodeId));
  }

  private void catchUp(boolean thenEnd, Runnable meanwhile) throws InterruptedException {
    var checkpoints = taps.stream().map(tap -> tap.catchUp(thenEnd)).toList();
    followUntil(
        () -> {
          meanwhile.run();
          return checkpoints.stream().allMatch(Future::isDone);
        });
  }

  private boolean staysQuiet() throws InterruptedException {
    long before = writes();
    Thread.sleep(QUIET);
    catchUp(false, () -> {});
    return writes() == before;
  }

  private long writes() {
    return taps.stream().mapToLong(Tap::writes).sum();
  }

  /// A primary that is cut off takes the import without knowing that it has been replaced.
  private void awaitReplicas(Outlet outlet) {
    for (int seconds = 0; ; seconds++) {
      SlotMap.Shard shard =
          currentMap
              .get()
              .find(outlet.shard.name())
              .filter(now -> now.primary().identity().equals(outlet.shard.primary().identity()))
              .orElseThrow(
                  () -> new ImportFailure(outlet.shard.primary().address() + " has been replaced"));
      long wanted = shard.replicas().stream().filter(replica -> !replica.down()).count();
      if (outlet.call("WAIT", Long.toString(wanted), "1000").asLong() >= wanted) {
        return;
      }
      if (seconds == 0) {
        notes.accept("Waiting for the replicas of " + shard.primary().address() + ".");
      }
    }
  }

  private static void requireSound(Future<Boolean> task) {
    if (task.state() == Future.State.FAILED) {
      throw task.exceptionNow() instanceof ImportFailure failure
          ? failure
          : new IllegalStateException(task.exceptionNow());
    }
  }
}
