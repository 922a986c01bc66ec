package dev.larder.server.console;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.Engine;
import dev.larder.engine.LocalClient;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Takes requests to the engine.
record Visits(Engine engine, Predicate<Runnable> turns) {
  /// Runs a request's commands under one hold of the engine lock, and returns what makes the answer
  /// once that has been let go.
  interface Errand<T> {
    Supplier<T> run(Visit visit);
  }

  <T> Supplier<T> make(Request request, Errand<T> errand) {
    var answer = new AtomicReference<Supplier<T>>();
    String address =
        NetUtil.toSocketAddressString(
            NetUtil.toAddressString(request.peer()),
            request.exchange().getRemoteAddress().getPort());
    List<String> credentials = request.credentials();
    Runnable step =
        () -> {
          try (var client = new LocalClient(engine, address)) {
            var visit = new Visit(engine, client);
            visit.logIn(credentials);
            Supplier<T> result = errand.run(visit);
            Runnable delivery =
                engine.sessions().holds().prepare(engine.keyspace().effects().offset());
            answer.set(
                () -> {
                  delivery.run();
                  return result.get();
                });
          }
        };
    if (!turns.test(step)) {
      throw new Refusal(503, "The server is stopping");
    }
    return requireNonNull(answer.get());
  }

  boolean isLoginRequired() {
    return engine.settings().loginRequired;
  }

  boolean isReady() {
    var ready = new AtomicBoolean();
    return turns.test(() -> ready.set(!engine.loading().isOn() && !engine.gates().isBusy()))
        && ready.get();
  }
}
