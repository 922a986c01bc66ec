package dev.larder.engine.insight;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.Call;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.NativeBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// Works reports out away from the engine lock, while only the client that asked waits.
final class Reporter implements AutoCloseable {
  /// Each holds a copy of the samples. Any more are worked out under the lock.
  private static final int MOST_JOBS = 2;

  private static final String FAILURE =
      "-ERR The report failed; the server's log has the details\r\n";

  private final Suspensions suspensions;
  private final Executor executor;
  private final Consumer<Throwable> faults;
  private final List<Job> jobs = new ArrayList<>();

  Reporter(Suspensions suspensions, Executor executor, Consumer<Throwable> faults) {
    this.suspensions = suspensions;
    this.executor = executor;
    this.faults = faults;
  }

  /// @param report must use nothing that the engine lock guards
  void answer(Call call, Supplier<Record> report) {
    var job = new Job(call.session(), report);
    if (call.mayBlock() && call.session().link.takesOver(job)) {
      return;
    }
    if (call.mayBlock() && jobs.size() < MOST_JOBS) {
      executor.execute(job);
    } else {
      job.run();
    }
    if (job.reply.isDone()) {
      job.writeTo(call.reply());
    } else {
      jobs.add(job);
      suspensions.suspend(call.session(), Suspensions.NEVER, job);
    }
  }

  /// Sends the reports that are ready, and tells whether more are to come.
  boolean work() {
    while (!jobs.isEmpty() && jobs.getFirst().reply.isDone()) {
      Job job = jobs.removeFirst();
      if (job.isAwaited) {
        suspensions.timeOut(job.session);
      }
    }
    return !jobs.isEmpty();
  }

  @Override
  public void close() {
    jobs.forEach(job -> job.reply.join());
  }

  private final class Job implements Runnable, Supplier<byte[]>, Suspensions.Cause {
    private final CompletableFuture<byte[]> reply = new CompletableFuture<>();
    private final Session session;
    private final Supplier<Record> report;
    private final int protocol;
    private boolean isAwaited = true;

    Job(Session session, Supplier<Record> report) {
      this.session = session;
      this.report = report;
      protocol = session.replies.protocol();
    }

    @Override
    public byte[] get() {
      try (var buffer = new RespBuffer()) {
        buffer.setProtocol(protocol);
        Reports.write(report.get(), buffer);
        return buffer.toArray();
      }
    }

    @Override
    public void run() {
      try {
        reply.complete(get());
      } catch (RuntimeException | Error fault) {
        reply.complete(FAILURE.getBytes(US_ASCII));
        faults.accept(fault);
      }
    }

    @Override
    public void timeOut(RespWriter writer) {
      writeTo(writer);
    }

    @Override
    public void end() {
      isAwaited = false;
    }

    private void writeTo(RespWriter writer) {
      try (var bytes = new NativeBuffer()) {
        bytes.append(reply.join());
        writer.raw(bytes.address(), bytes.size());
      }
    }
  }
}
