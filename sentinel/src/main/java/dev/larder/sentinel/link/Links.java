package dev.larder.sentinel.link;

import static java.util.Objects.requireNonNull;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Shard;
import dev.larder.sentinel.watch.Instruction;
import dev.larder.sentinel.watch.Report;
import dev.larder.sentinel.watch.World;
import dev.larder.server.dial.Sockets;
import dev.larder.server.security.Tls;
import dev.larder.server.supervision.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Carries out checks, each on the calling thread, and keeps connections open between them.
public final class Links implements AutoCloseable {
  private static final int LEAST_TIMEOUT_MILLIS = 1000;

  /// A connection is used only with the password that it was opened with.
  private record Route(String shardId, Address server, List<String> credentials) {}

  /// @param optional whether it may fail without harm, as a rewrite does where there is no file
  private record Request(List<String> words, boolean optional) {}

  private final Supplier<Optional<Tls.Outgoing>> tls;
  private final String sourceAddress;
  private final Map<Route, RespClient> idle = new ConcurrentHashMap<>();

  /// `sourceAddress` is where connections come from, or empty to leave that to the system.
  public Links(Supplier<Optional<Tls.Outgoing>> tls, String sourceAddress) {
    this.sourceAddress = sourceAddress;
    this.tls = tls;
  }

  /// Waits for at most about `down-after-milliseconds` at each step. An interrupt ends the wait of
  /// a virtual thread.
  public World.Answer check(Shard shard, Address server, List<Instruction> instructions) {
    Route route = routeTo(shard, server);
    RespClient client = idle.remove(route);
    try {
      client = client == null ? connect(shard.options(), server) : client;
      World.Answer answer = converse(client, shard.options(), instructions);
      client = answer.report().isPresent() ? idle.put(route, client) : client;
      return answer;
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : e;
      return new World.Answer(
          Optional.empty(), "cannot be reached: " + requireNonNull(cause).getMessage());
    } catch (RuntimeException e) {
      return new World.Answer(
          Optional.empty(), "does not answer as a Redis server does: " + e.getMessage());
    } finally {
      if (client != null) {
        client.close();
      }
    }
  }

  /// Closes the connections that no shard needs.
  public void keepFor(Ledger ledger) {
    Set<Route> needed =
        ledger
            .watched()
            .flatMap(shard -> shard.servers().stream().map(server -> routeTo(shard, server)))
            .collect(Collectors.toSet());
    for (Route route : List.copyOf(idle.keySet())) {
      RespClient unneeded = needed.contains(route) ? null : idle.remove(route);
      if (unneeded != null) {
        unneeded.close();
      }
    }
  }

  @Override
  public void close() {
    keepFor(Ledger.EMPTY);
  }

  private static Route routeTo(Shard shard, Address server) {
    return new Route(shard.id(), server, shard.options().credentials());
  }

  private RespClient connect(Options options, Address server) throws IOException {
    int timeout = Math.max(LEAST_TIMEOUT_MILLIS, options.downAfterMillis());
    var socket = new Socket();
    try {
      var client =
          new RespClient(
              Sockets.connect(socket, server.asHostAndPort(), sourceAddress, tls.get(), timeout));
      logIn(client, options);
      return client;
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /// A refusal shows in the reply to the first check, unless the server needs no password.
  private static void logIn(RespClient client, Options options) {
    if (!options.credentials().isEmpty()) {
      client.send(
          Stream.concat(Stream.of(options.renamed("AUTH")), options.credentials().stream())
              .toList());
      var _ = client.receive();
    }
    var _ = client.call(options.renamed("CLIENT"), "SETNAME", Order.CLIENT_NAME);
  }

  private static World.Answer converse(
      RespClient client, Options options, List<Instruction> instructions) {
    List<Request> requests = instructions.stream().flatMap(it -> requests(it, options)).toList();
    requests.forEach(request -> client.send(request.words()));
    client.send(List.of(options.renamed("INFO")));
    String complaint = "";
    for (Request request : requests) {
      Reply reply = client.receive();
      if (reply.isError() && !request.optional() && complaint.isEmpty()) {
        complaint = "refused " + request.words().getFirst() + ": " + reply.asText();
      }
    }
    Reply info = client.receive();
    return info.isError()
        ? new World.Answer(Optional.empty(), "refused INFO: " + info.asText())
        : new World.Answer(Optional.of(Report.parse(info.asText())), complaint);
  }

  /// The users that Redis's documentation suggests for sentinels may send `SLAVEOF`, not
  /// `REPLICAOF`.
  private static Stream<Request> requests(Instruction instruction, Options options) {
    return switch (instruction) {
      case Instruction.Sealed(Order.Seal seal, Order order) ->
          Stream.of(new Request(seal.request(order), false));
      case Instruction.Remember _ ->
          Stream.of(new Request(List.of(options.renamed("CONFIG"), "REWRITE"), true));
      case Instruction.ReplicaOf(Optional<Address> primary) ->
          Stream.of(
              new Request(
                  List.of(
                      options.renamed("SLAVEOF"),
                      primary.map(Address::host).orElse("NO"),
                      primary.map(it -> Integer.toString(it.port())).orElse("ONE")),
                  false),
              new Request(List.of(options.renamed("CLIENT"), "KILL", "TYPE", "normal"), true),
              new Request(List.of(options.renamed("CLIENT"), "KILL", "TYPE", "pubsub"), true));
    };
  }
}
