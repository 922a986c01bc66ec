package dev.larder.server.console;

import dev.larder.engine.Engine;
import dev.larder.engine.LocalClient;
import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import java.util.List;
import java.util.function.Supplier;

/// One request's session.
record Visit(Engine engine, LocalClient client) {
  void logIn(List<String> credentials) {
    // Looking at a key must not save it from eviction.
    client.session().noTouch = true;
    if (!credentials.isEmpty()) {
      call("AUTH", credentials.get(0), credentials.get(1));
    } else if (client.session().needsAuthentication()) {
      throw new Refusal(401, "The server needs a password");
    }
  }

  /// An error reply ends the request.
  Reply call(String... words) {
    return accepted(client.call(words));
  }

  /// As [#call], for a reply that is worked out once the engine lock has been let go.
  Supplier<Reply> begin(String... words) {
    Supplier<Reply> reply = client.begin(words);
    return () -> accepted(reply.get());
  }

  /// Whether the user may see what holds keys and values of any kind.
  boolean mayReadEveryKey() {
    return engine.access().readableBy(client.session()).isEveryKey();
  }

  private static Reply accepted(Reply reply) {
    if (!reply.isError()) {
      return reply;
    }
    String error = Legible.spell(reply.asText());
    throw switch (error.split(" ", 2)[0]) {
      case "WRONGPASS", "NOAUTH" -> new Refusal(401, "Wrong user or password");
      case "NOPERM" -> new Refusal(403, error);
      case "LOADING", "BUSY", "TRYAGAIN", "MASTERDOWN", "CLUSTERDOWN" -> new Refusal(503, error);
      case "OOM" -> new Refusal(507, "The reply is too large for the console, or memory is full");
      default -> new Refusal(400, error);
    };
  }
}
