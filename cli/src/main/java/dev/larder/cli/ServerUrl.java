package dev.larder.cli;

import static java.util.Objects.requireNonNull;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Optional;

/// A server, and how to be let in.
///
/// @param login the user and the password, or nothing
record ServerUrl(HostAndPort address, Optional<Tls.Outgoing> tls, List<String> login) {
  private static final int TIMEOUT_MILLIS = 60_000;

  /// Logs in, and switches to RESP3.
  RespClient connect() {
    Socket socket =
        RespClient.connect(
            new Socket(), new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
    var client = new RespClient(secure(socket));
    try {
      greet(client);
      return client;
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  /// Makes one request, on a connection of its own.
  Reply call(String... request) {
    try (RespClient client = connect()) {
      return client.call(request);
    }
  }

  NodeLink.Pass pass(int timeoutMillis) {
    return new NodeLink.Pass(tls, login, timeoutMillis, "");
  }

  /// Without the password.
  @Override
  public String toString() {
    return address.toString();
  }

  private Socket secure(Socket socket) {
    try {
      return tls.isPresent() ? tls.get().secure(socket) : socket;
    } catch (IOException e) {
      String reason =
          String.valueOf(e.getMessage()).contains("PKIX path building")
              ? "its certificate is not trusted. Name its authority with --cacert"
              : e.getMessage();
      throw new UncheckedIOException("Cannot use TLS with " + address + ": " + reason, e);
    }
  }

  private void greet(RespClient client) {
    Reply hello;
    try {
      hello =
          login.isEmpty()
              ? client.call("HELLO", "3")
              : client.call("HELLO", "3", "AUTH", login.getFirst(), login.getLast());
    } catch (UncheckedIOException e) {
      IOException cause = requireNonNull(e.getCause());
      throw new UncheckedIOException(
          "%s does not answer: %s. Does it need %s?"
              .formatted(address, cause.getMessage(), tls.isEmpty() ? "--tls" : "--cert and --key"),
          cause);
    }
    if (hello.isError()) {
      throw new IllegalArgumentException(
          hello.asText().startsWith("NOAUTH")
              ? address + " needs a password, in the URL or in REDISCLI_AUTH"
              : address + " answers: " + Legible.spell(hello.asText()));
    }
  }
}
