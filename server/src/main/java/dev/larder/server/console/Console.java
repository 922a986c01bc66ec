package dev.larder.server.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.larder.engine.Engine;
import dev.larder.server.settings.ConsoleSettings;
import dev.larder.server.settings.ServerSettings;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/// Listens on `console-port`.
public final class Console implements AutoCloseable {
  private final ServerSettings settings;
  private final Visits visits;
  private final History history;
  private final Api api;
  private final System.Logger log;
  private final HttpServer http;
  private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("larder-console").factory());

  /// Starts to serve.
  ///
  /// @param turns runs a step under the engine lock, or returns false if the server is stopping
  public Console(
      Engine engine, ServerSettings settings, Predicate<Runnable> turns, System.Logger log)
      throws IOException {
    this.settings = settings;
    this.log = log;
    visits = new Visits(engine, turns);
    history = new History(engine);
    api = new Api(history);
    http = listen(settings.console);
    http.setExecutor(workers);
    http.createContext("/", this::handle);
    http.start();
    String address = NetUtil.toSocketAddressString(settings.console.bind, settings.console.port);
    log.log(System.Logger.Level.INFO, "The console is at http://" + address + "/");
    timer.scheduleAtFixedRate(this::recordHistory, 0, 1, TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    timer.close();
    http.stop(0);
    workers.close();
  }

  private static HttpServer listen(ConsoleSettings console) throws IOException {
    try {
      var address =
          new InetSocketAddress(InetAddress.getByName(console.bind), Math.max(0, console.port));
      HttpServer http = HttpServer.create(address, 0);
      console.port = http.getAddress().getPort();
      return http;
    } catch (IOException e) {
      throw new IOException(
          "The console cannot listen on "
              + console.bind
              + " port "
              + console.port
              + ": "
              + e.getMessage(),
          e);
    }
  }

  private void recordHistory() {
    if (!visits.turns().test(history::record)) {
      timer.shutdown();
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response response;
      try {
        response = answer(new Request(exchange));
      } catch (Refusal refusal) {
        response = Response.text(refusal.status, refusal.getMessage() + "\n");
      } catch (RuntimeException e) {
        log.log(System.Logger.Level.ERROR, "The console failed. This is a bug in Larder.", e);
        response = Response.text(500, "Internal error; the server's log has the details\n");
      }
      response.send(exchange);
    }
  }

  private Response answer(Request request) {
    Door.check(request, settings, visits.isLoginRequired());
    String path = request.path();
    if (path.startsWith("/api/")) {
      return Response.json(visits.make(request, api.find(request)).get());
    }
    if (!request.isReading()) {
      throw new Refusal(405, "Only GET is allowed here");
    }
    return switch (path) {
      case "/health" ->
          visits.isReady() ? Response.text(200, "ok\n") : Response.text(503, "not ready\n");
      case "/metrics" -> Response.metrics(visits.make(request, Metrics::gather).get());
      default -> Assets.at(path);
    };
  }
}
