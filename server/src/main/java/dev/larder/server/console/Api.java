package dev.larder.server.console;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.server.console.Visits.Errand;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// What the page may ask for, as commands of the user's.
final class Api {
  private static final String ELEMENTS_SHOWN = "100";
  private static final String LAST_ELEMENT_SHOWN = "99";
  private static final String LAST_BYTE_SHOWN = "8191";

  private final Gson gson = new Gson();
  private final History history;

  Api(History history) {
    this.history = history;
  }

  Errand<JsonElement> find(Request request) {
    String name = request.path().substring("/api/".length());
    return switch ((request.isReading() ? "GET" : request.exchange().getRequestMethod())
        + " "
        + name) {
      case "GET status" -> visit -> status(visit, number(request, "after"));
      case "GET findings", "GET traffic", "GET memory", "GET expiry", "GET curves" ->
          visit -> json(visit.begin("INSIGHT", name));
      case "GET keys" -> visit -> keys(select(visit, request), request);
      case "GET value" -> visit -> value(select(visit, request), request);
      case "GET slowlog" -> Api::slowLog;
      case "GET shards" -> Api::shards;
      case "GET blocked" -> Api::blockedIfKnown;
      case "POST policy" ->
          visit ->
              json(visit.call("CONFIG", "SET", "maxmemory-policy", request.parameter("policy")));
      case "POST extend" -> visit -> extend(select(visit, request), request);
      case "POST block" -> visit -> block(visit, request.parameter("host"), true);
      case "POST unblock" -> visit -> block(visit, request.parameter("host"), false);
      default -> throw new Refusal(404, "There is no such request");
    };
  }

  private Supplier<JsonElement> status(Visit visit, long afterMillis) {
    Reply info = visit.call("INFO");
    List<History.Point> points = history.after(afterMillis);
    String user = visit.client().session().user;
    return () -> {
      Map<String, String> fields = InfoText.fields(info);
      fields.replaceAll((_, value) -> Legible.spell(value));
      return gson.toJsonTree(Map.of("user", Legible.spell(user), "info", fields, "points", points));
    };
  }

  private static Supplier<JsonElement> keys(Visit visit, Request request) {
    return json(
        visit.begin(
            "INSIGHT", "KEYS", request.parameter("cursor"), "MATCH", request.parameter("match")));
  }

  private static Supplier<JsonElement> value(Visit visit, Request request) {
    String key = request.parameter("key");
    // A cluster's replica would otherwise send every read to its primary.
    if (visit.engine().settings().clustered && visit.client().mayCall("READONLY")) {
      visit.call("READONLY");
    }
    return json(
        switch (request.parameter("type")) {
          case "string" -> visit.call("GETRANGE", key, "0", LAST_BYTE_SHOWN);
          case "list" -> visit.call("LRANGE", key, "0", LAST_ELEMENT_SHOWN);
          case "set" -> visit.call("SSCAN", key, "0", "COUNT", ELEMENTS_SHOWN).asList().getLast();
          case "hash" -> visit.call("HSCAN", key, "0", "COUNT", ELEMENTS_SHOWN).asList().getLast();
          case "zset" -> visit.call("ZRANGE", key, "0", LAST_ELEMENT_SHOWN, "WITHSCORES");
          case "stream" -> visit.call("XRANGE", key, "-", "+", "COUNT", ELEMENTS_SHOWN);
          case "MBbloom--" -> visit.call("BF.INFO", key);
          case "MBbloomCF" -> visit.call("CF.INFO", key);
          default -> throw new Refusal(400, "There is no such type");
        });
  }

  /// Any argument may be a key or a value, so only a user who may read all sees them.
  private static Supplier<JsonElement> slowLog(Visit visit) {
    Reply log = visit.call("SLOWLOG", "GET", ELEMENTS_SHOWN);
    boolean withArguments = visit.mayReadEveryKey();
    return () -> {
      JsonArray entries = Json.of(log).getAsJsonArray();
      for (JsonElement entry : entries) {
        List<JsonElement> words = entry.getAsJsonArray().get(3).getAsJsonArray().asList();
        words.subList(withArguments ? words.size() : 1, words.size()).clear();
      }
      return entries;
    };
  }

  private static Supplier<JsonElement> shards(Visit visit) {
    Reply shards = visit.call("CLUSTER", "SHARDS");
    Reply self = visit.call("CLUSTER", "MYID");
    return () -> {
      var report = new JsonObject();
      report.add("shards", Json.of(shards));
      report.add("self", Json.of(self));
      return report;
    };
  }

  private static Supplier<JsonElement> extend(Visit visit, Request request) {
    String key = request.parameter("key");
    long deadline = visit.call("PEXPIRETIME", key).asLong();
    if (deadline < 0) {
      throw new Refusal(409, deadline == -1 ? "The key does not expire" : "The key has gone");
    }
    long later = deadline + 1000 * number(request, "seconds");
    return json(visit.call("PEXPIREAT", key, Long.toString(later), "GT"));
  }

  private static Supplier<JsonElement> block(Visit visit, String host, boolean isBlocked) {
    Stream<String> others =
        Stream.of(blocked(visit).asText().split(" ")).filter(other -> !other.equals(host));
    String list =
        Stream.concat(others, isBlocked ? Stream.of(host) : Stream.empty()).collect(joining(" "));
    return json(visit.call("CONFIG", "SET", "deny-clients", list));
  }

  /// The page asks unbidden, so a user who may not read settings must not fill `ACL LOG`.
  private static Supplier<JsonElement> blockedIfKnown(Visit visit) {
    return visit.client().mayCall("CONFIG", "GET", "deny-clients")
        ? json(blocked(visit))
        : () -> new JsonPrimitive("");
  }

  private static Reply blocked(Visit visit) {
    return visit.call("CONFIG", "GET", "deny-clients").field("deny-clients");
  }

  /// A user who may not `SELECT` can still use the first database.
  private static Visit select(Visit visit, Request request) {
    if (number(request, "database") != 0) {
      visit.call("SELECT", request.parameter("database"));
    }
    return visit;
  }

  private static long number(Request request, String name) {
    String digits = request.parameter(name);
    if (!digits.matches("[0-9]{1,15}")) {
      throw new Refusal(400, "The parameter " + name + " is not a whole number");
    }
    return Long.parseLong(digits);
  }

  private static Supplier<JsonElement> json(Reply reply) {
    return json(() -> reply);
  }

  private static Supplier<JsonElement> json(Supplier<Reply> reply) {
    return () -> Json.of(reply.get());
  }
}
