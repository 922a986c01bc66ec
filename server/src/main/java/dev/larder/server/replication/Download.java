package dev.larder.server.replication;

import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.server.snapshot.SnapshotReader;
import dev.larder.store.NativeBuffer;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// A replica's side of one full sync: the snapshot goes to a spool, and is loaded from there. A
/// replica with data to lose waits for all of it, and an empty one loads it as it comes.
final class Download {
  /// How far the spool is kept ahead of a load, which cannot wait for the link in the middle of a
  /// value.
  private static final long LEAD_BYTES = 4 << 20;

  private final Context context;
  private final Steps steps;
  private final Follower.Destination destination;
  private final PrimaryLink link;
  private final PrimaryLink.Transfer transfer;
  private final NativeBuffer stream;
  private boolean arrived;
  private @Nullable IOException breakage;
  private @Nullable Moment greetedAt;

  /// @param stream takes what follows the snapshot during the load, so that the primary need not
  ///   keep that
  Download(
      Context context,
      Steps steps,
      Follower.Destination destination,
      PrimaryLink link,
      PrimaryLink.Transfer transfer,
      NativeBuffer stream) {
    this.context = context;
    this.steps = steps;
    this.destination = destination;
    this.link = link;
    this.transfer = transfer;
    this.stream = stream;
  }

  /// @param spool the file that the transfer writes to
  Inventory load(Path spool) throws IOException {
    receiveUpTo(LEAD_BYTES);
    if (!arrived && steps.ask(destination::beginLoadIfEmpty)) {
      try {
        return read(spool, true);
      } catch (IOException e) {
        // Unless it had all, it may have met a value that is longer than the lead.
        if (arrived || breakage != null) {
          throw breakage == null ? e : breakage;
        }
      }
    }
    receiveUpTo(Long.MAX_VALUE);
    return read(spool, false);
  }

  private Inventory read(Path spool, boolean early) throws IOException {
    try (var reader = new SnapshotReader(context.engine(), spool, RdbLoader.Mode.ALL_KEYS)) {
      Inventory inventory =
          context
              .loads()
              .load(spool, reader, slice -> takeTurn(reader, early, slice))
              .orElseThrow(Steps::stoppedException)
              .inventory();
      receiveUpTo(Long.MAX_VALUE);
      return inventory;
    } catch (IOException e) {
      steps.run(destination::loadFailed);
      throw e;
    }
  }

  /// Once the snapshot has arrived, a link that breaks does not end the load.
  private boolean takeTurn(SnapshotReader reader, boolean early, Runnable slice) {
    try {
      receiveUpTo(reader.position() + LEAD_BYTES);
      if (arrived) {
        receiveStream();
      }
    } catch (IOException e) {
      link.close();
      breakage = arrived ? null : e;
    }
    return breakage == null
        && steps.tryRun(
            () -> {
              if (early) {
                reader.growTo(link.snapshotBytes());
              }
              slice.run();
            });
  }

  /// Waits for so many bytes of the snapshot, and takes any more that have come.
  private void receiveUpTo(long bytes) throws IOException {
    while (!transfer.isWhole() && (link.snapshotBytes() < bytes || link.hasInput())) {
      transfer.copySome();
    }
    if (transfer.isWhole() && !arrived) {
      steps.run(destination::snapshotArrived);
      arrived = true;
    }
  }

  private void receiveStream() throws IOException {
    if (greetedAt == null || greetedAt.millisAgo() >= Follower.HEARTBEAT_MILLIS) {
      greetedAt = Moment.now();
      // This starts the stream, and claims none of the data.
      link.acknowledge(-1, -1);
    }
    for (boolean more = true; more && hasRoom() && link.hasInput(); ) {
      more = link.receive(stream, 1);
    }
  }

  private boolean hasRoom() {
    long limit = context.settings().syncBufferBytes;
    long mostBytes = limit == 0 ? context.server().replicaOutputLimit.hardBytes() : limit;
    return mostBytes == 0 || stream.size() < mostBytes;
  }
}
