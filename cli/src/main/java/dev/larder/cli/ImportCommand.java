package dev.larder.cli;

import dev.larder.cli.importer.ClusterImport;
import dev.larder.cli.importer.ImportFailure;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/// `larder cluster import`.
@Command(
    name = "import",
    description =
        "Copies a running Redis or Valkey Cluster into this empty one, and follows it until"
            + " Ctrl-C.")
final class ImportCommand implements Callable<Integer> {
  private static final int SOURCE_TIMEOUT_MILLIS = 10_000;
  private static final int TARGET_TIMEOUT_MILLIS = 60_000;
  private static final String UNFINISHED =
      "Do not switch: the import is unfinished. To begin again, send FLUSHALL and FUNCTION FLUSH to"
          + " each of Larder's primaries.";

  @ParentCommand @Nullable ClusterCommand parent;

  @Parameters(
      paramLabel = "SOURCE",
      description =
          "Any of its nodes, as HOST:PORT or redis[s]://[[USER:]PASSWORD@]HOST:PORT. The password"
              + " may also be in "
              + ClusterImport.PASSWORD_VARIABLE
              + ".")
  String source = "";

  @Option(names = "--source-cacert", paramLabel = "FILE", description = "In place of --cacert.")
  @Nullable Path authorities;

  @Option(names = "--source-cert", paramLabel = "FILE", description = "In place of --cert.")
  @Nullable Path certificate;

  @Option(names = "--source-key", paramLabel = "FILE", description = "In place of --key.")
  @Nullable Path key;

  private final ProgressBar bar = new ProgressBar(System.out);
  private final AtomicBoolean stopping = new AtomicBoolean();

  @Override
  public Integer call() throws InterruptedException {
    try (ClusterImport job = prepare(Objects.requireNonNull(parent))) {
      run(job);
      return 0;
    } catch (ImportFailure e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private ClusterImport prepare(ClusterCommand cluster) {
    Access target = cluster.access.read();
    ServerUrl from =
        new Access(
                target.tls() || authorities != null || certificate != null,
                target.files().replacedBy(authorities, certificate, key),
                Access.DEFAULT_USER,
                ClusterImport.PASSWORD_VARIABLE)
            .toUrl(source);
    return new ClusterImport(
        from.address(),
        from.pass(SOURCE_TIMEOUT_MILLIS),
        cluster.existing().sentinels()::map,
        target.pass(TARGET_TIMEOUT_MILLIS),
        bar::say);
  }

  private void run(ClusterImport job) throws InterruptedException {
    Signals.onTermination(_ -> stop());
    try {
      job.copy(() -> bar.draw(job.shareCopied(), keys(job)));
      bar.finish(keys(job));
      if (!stopping.get()) {
        bar.say("Following the source. To switch, stop its clients' writes and press Ctrl-C.");
      }
      job.followUntil(stopping::get);
      job.finish();
    } catch (ImportFailure | IllegalArgumentException e) {
      bar.erase();
      throw new IllegalArgumentException(e.getMessage() + "\n" + UNFINISHED, e);
    }
    bar.say("Larder has every write that the source took. It is safe to switch.");
  }

  private void stop() {
    if (stopping.getAndSet(true)) {
      System.err.println("larder: " + UNFINISHED);
      System.exit(1);
    }
    bar.say("Stopping once everything has arrived. Press Ctrl-C again to give up.");
  }

  private static String keys(ClusterImport job) {
    return String.format(Locale.ROOT, "copied: %,d keys", job.keysCopied());
  }
}
