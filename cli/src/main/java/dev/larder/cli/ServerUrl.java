package dev.larder.cli;

import static java.util.Objects.requireNonNullElse;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.config.ByteText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/// A server, and whom to log in as. No message repeats the URL, since it may hold a password.
record ServerUrl(URI uri) {
  private static final int USUAL_PORT = 6379;

  static ServerUrl parse(String text) {
    try {
      var uri = new URI(text.contains("://") ? text : "redis://" + text);
      if (String.valueOf(uri.getScheme()).matches("rediss?") && uri.getHost() != null) {
        return new ServerUrl(uri);
      }
    } catch (URISyntaxException _) {
      // Refused below.
    }
    throw new IllegalArgumentException(
        "The URL is not of the form redis://[[USER]:PASSWORD@]HOST[:PORT]");
  }

  /// Logs in, and switches to RESP3.
  RespClient connect() {
    var address =
        new InetSocketAddress(uri.getHost(), uri.getPort() < 0 ? USUAL_PORT : uri.getPort());
    var client =
        new RespClient(uri.getScheme().equals("rediss") ? secureSocket() : new Socket(), address);
    Reply hello = client.call(greeting());
    if (hello.isError()) {
      client.close();
      throw new IllegalArgumentException(
          hello.asText().startsWith("NOAUTH")
              ? "The server needs a password, in the URL or in REDISCLI_AUTH"
              : "The server answers: " + Legible.spell(hello.asText()));
    }
    return client;
  }

  private String[] greeting() {
    String[] login = requireNonNullElse(uri.getUserInfo(), "").split(":", 2);
    String password = login.length == 2 ? login[1] : System.getenv("REDISCLI_AUTH");
    if (password == null) {
      return new String[] {"HELLO", "3"};
    }
    String user = login[0].isEmpty() ? "default" : login[0];
    return new String[] {"HELLO", "3", "AUTH", ByteText.encode(user), ByteText.encode(password)};
  }

  private static Socket secureSocket() {
    try {
      var socket = (SSLSocket) SSLSocketFactory.getDefault().createSocket();
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
      return socket;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot use TLS: " + e.getMessage(), e);
    }
  }
}
