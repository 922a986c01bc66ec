package dev.larder.sentinel.raft;

import dev.larder.sentinel.state.Format;
import dev.larder.sentinel.state.Ledger;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.MD5FileUtil;

/// Applies the log to a [Ledger], and answers other members' polls.
final class LedgerMachine extends BaseStateMachine {
  static final Message APPLIED = Message.valueOf("applied");

  private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
  private final Supplier<Message> greeting;
  private final Runnable onChange;
  private volatile Ledger ledger = Ledger.EMPTY;
  private volatile Optional<String> failure = Optional.empty();

  LedgerMachine(Supplier<Message> greeting, Runnable onChange) {
    this.greeting = greeting;
    this.onChange = onChange;
  }

  Ledger ledger() {
    return ledger;
  }

  /// Why an entry could not be applied. No later one is.
  Optional<String> failure() {
    return failure;
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage files)
      throws IOException {
    getLifeCycle()
        .startAndTransition(
            () -> {
              super.initialize(server, group, files);
              storage.init(files);
              load();
            },
            IOException.class);
  }

  @Override
  public void pause() {
    getLifeCycle().transition(LifeCycle.State.PAUSING);
    getLifeCycle().transition(LifeCycle.State.PAUSED);
  }

  /// The leader has sent a snapshot.
  @Override
  public void reinitialize() throws IOException {
    getLifeCycle().startAndTransition(this::load, IOException.class);
    onChange.run();
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return storage;
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    try {
      String text = entry.getStateMachineLogEntry().getLogData().toStringUtf8();
      Optional<SlotMap> map = Format.readSlotMap(text);
      Optional<Ledger> next =
          (map.isPresent() ? ledger.with(map.get()) : ledger.with(Format.read(text)))
              .filter(_ -> failure.isEmpty());
      ledger = next.orElse(ledger);
      updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
      onChange.run();
      return CompletableFuture.completedFuture(next.isPresent() ? APPLIED : Message.EMPTY);
    } catch (IOException e) {
      failure = Optional.of(String.valueOf(e.getMessage()));
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public CompletableFuture<Message> queryStale(Message request, long leastIndex) {
    return CompletableFuture.completedFuture(greeting.get());
  }

  @Override
  public long takeSnapshot() throws IOException {
    TermIndex last = getLastAppliedTermIndex();
    if (last == null || failure.isPresent()) {
      return super.takeSnapshot();
    }
    File file = storage.getSnapshotFile(last.getTerm(), last.getIndex());
    TextFiles.replace(
        file.toPath(), ByteText.encode(Format.write(ledger.shards().values(), ledger.slotMap())));
    MD5Hash digest = MD5FileUtil.computeAndSaveMd5ForFile(file);
    storage.updateLatestSnapshot(
        new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), last));
    return last.getIndex();
  }

  private void load() throws IOException {
    SingleFileSnapshotInfo snapshot = storage.loadLatestSnapshot();
    if (snapshot == null) {
      return;
    }
    Path file = snapshot.getFile().getPath();
    MD5Hash digest = snapshot.getFile().getFileDigest();
    if (digest != null && !digest.equals(MD5FileUtil.computeMd5ForFile(file.toFile()))) {
      throw new IOException(file + " is damaged");
    }
    String text = Files.readString(file);
    ledger =
        new Ledger(
            Ledger.of(Format.read(text)).shards(), Format.readSlotMap(text).orElse(SlotMap.NONE));
    setLastAppliedTermIndex(snapshot.getTermIndex());
  }
}
