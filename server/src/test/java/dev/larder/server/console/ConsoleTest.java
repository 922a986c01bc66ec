package dev.larder.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import dev.larder.server.settings.AddressRange;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleTest {
  @AutoClose
  private final TestServer server =
      new TestServer(builder -> builder.consolePort(0).set("loglevel", "warning"));

  private final RespClient client = server.connect();

  @Test
  void metricsHaveTheExportersNamesAndKeepKeysAsText() throws IOException {
    for (int i = 0; i < 3; i++) {
      client.call("GET", "a\"} 1\nup\\\377");
    }
    assertThat(get("/metrics").lines())
        .contains(
            "# TYPE redis_keyspace_misses_total counter",
            "redis_keyspace_misses_total 3",
            "redis_commands_total{cmd=\"get\"} 3",
            "larder_hot_key_reads_per_second{db=\"db0\",key=\"a\\\"} 1\\\\x0aup\\\\\\\\\\\\xff\"}"
                + " 3")
        .anyMatch(
            line ->
                line.startsWith("redis_latency_percentiles_usec{cmd=\"get\",quantile=\"99.9\"} "));
  }

  @Test
  void keysThatAreCutAlikeShareOneMetric() throws IOException {
    for (int i = 0; i < 6; i++) {
      client.call("GET", "k".repeat(600) + i % 2);
    }
    assertThat(get("/metrics").lines())
        .filteredOn(line -> line.startsWith("larder_hot_key"))
        .hasSize(1);
  }

  @Test
  void whatIsAskedUnbiddenIsLeftOutRatherThanRefused() throws IOException {
    client.run("ACL SETUSER scraper on >pw +info");
    client.run("CONFIG SET deny-clients 192.0.2.1");
    client.run("GET secret:1");
    assertThat(get("/metrics", login("scraper:pw")))
        .contains("redis_up 1")
        .doesNotContain("secret");
    assertThat(get("/api/blocked", login("scraper:pw"))).endsWith("\"\"");
    assertThat(client.run("ACL LOG").asList()).isEmpty();
    assertThat(get("/api/traffic", login("scraper:pw"))).startsWith("HTTP/1.1 403");
  }

  @Test
  void aReportKeepsItsPlaceInAPipeline() {
    client.sendRaw("GET a:1\r\nINSIGHT TRAFFIC\r\nINSIGHT MEMORY\r\nPING\r\n");
    assertThat(client.receive().isNull()).isTrue();
    assertThat(client.receive().field("missed").asList()).hasSize(1);
    assertThat(client.receive().field("largest").asList()).isEmpty();
    assertThat(client.receive()).hasToString("+PONG");
  }

  @Test
  void withAPasswordOnlyHealthAndTheEmptyPageAreOpen() throws IOException {
    client.run("CONFIG SET requirepass sesame");
    for (String name :
        "status?after=0 findings traffic memory expiry curves keys value slowlog shards blocked"
            .split(" ", -1)) {
      assertThat(get("/api/" + name)).as(name).startsWith("HTTP/1.1 401");
    }
    assertThat(post("/api/policy?policy=allkeys-lru")).startsWith("HTTP/1.1 401");
    assertThat(get("/metrics", login(":wrong"))).startsWith("HTTP/1.1 401");
    assertThat(get("/metrics", login(":sesame"))).contains("maxmemory_policy=\"noeviction\"");
    assertThat(get("/health")).startsWith("HTTP/1.1 200").endsWith("ok\n");
    assertThat(get("/")).contains("<title>Larder</title>");
    assertThat(get("/uPlot.iife.min.js")).startsWith("HTTP/1.1 200");
    assertThat(get("/../Api.class")).startsWith("HTTP/1.1 404");
  }

  @Test
  void aUserSeesAndChangesOnlyWhatItMay() throws IOException {
    client.run("CONFIG SET slowlog-log-slower-than 0");
    client.run("SET secret hidden EX 100");
    client.run("SET open shown");
    client.run("ACL SETUSER ops on >pw ~open +@all -config");
    String ops = login("ops:pw");
    assertThat(get("/api/keys?database=0&cursor=0&match=*", ops))
        .contains("open")
        .doesNotContain("secret");
    assertThat(get("/api/value?database=0&type=string&key=open", ops)).endsWith("\"shown\"");
    assertThat(get("/api/value?database=0&type=string&key=secret", ops)).startsWith("HTTP/1.1 403");
    assertThat(get("/api/slowlog", ops)).contains("SET").doesNotContain("secret", "hidden");
    assertThat(get("/api/slowlog")).contains("hidden");
    assertThat(post("/api/extend?database=0&key=secret&seconds=9", ops)).startsWith("HTTP/1.1 403");
    assertThat(post("/api/block?host=10.0.0.1", ops)).startsWith("HTTP/1.1 403");
    assertThat(post("/api/extend?database=0&key=secret&seconds=9")).startsWith("HTTP/1.1 200");
    assertThat(client.run("TTL secret").asLong()).isEqualTo(109);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, Origin: http://localhost:1, 200",
    "[::1]:1, Sec-Fetch-Site: same-origin, 200",
    "cache.example, Origin: https://cache.example, 200",
    "localhost:1, Origin: http://localhost:2, 403",
    "localhost, Origin: null, 403",
    "localhost, Sec-Fetch-Site: same-site, 403",
    "localhost, Host: other.example, 403",
    "localhost.other.example, Origin: http://localhost.other.example, 403",
    "192.0.2.1, Accept: */*, 403"
  })
  void refusesOtherOriginsAndForgedHosts(String host, String header, int status)
      throws IOException {
    client.run("CONFIG SET console-hosts cache.example");
    assertThat(send("POST /api/policy?policy=allkeys-lfu", host, header, "X-Larder-Console: 1"))
        .startsWith("HTTP/1.1 " + status);
    assertThat(client.run("CONFIG GET maxmemory-policy").toString())
        .contains(status == 200 ? "allkeys-lfu" : "noeviction");
  }

  @Test
  void neitherALinkNorAFormChangesAnything() throws IOException {
    assertThat(get("/api/policy?policy=allkeys-lfu")).startsWith("HTTP/1.1 404");
    assertThat(send("POST /api/policy?policy=allkeys-lfu", "localhost")).startsWith("HTTP/1.1 403");
  }

  @Test
  void saysWhyARequestCannotRun() throws IOException {
    client.run("SET k v EX 100");
    client.call("RPUSH", "huge", "x".repeat(5 << 20));
    assertThat(get("/api/value?database=0&type=list&key=huge")).contains("too large");
    assertThat(get("/api/keys?database=x")).contains("database is not a whole number");
    assertThat(post("/api/block?host=nobody")).contains("neither an IP address nor a range");
    client.run("CLIENT PAUSE 1000 WRITE");
    assertThat(post("/api/extend?database=0&key=k&seconds=9")).startsWith("HTTP/1.1 503");
  }

  @Test
  void aDeniedClientIsClosedAndRefusedUntilItIsUnblocked() throws IOException {
    RespClient other = server.connect();
    other.run("PING");
    assertThat(client.run("CONFIG SET deny-clients '10.0.0.0/8 2001:db8::/32'")).hasToString("+OK");
    assertThat(other.run("PING")).hasToString("+PONG");
    assertThat(client.run("CONFIG SET deny-clients 127.0.0.0/9")).hasToString("+OK");
    assertThatThrownBy(other::receive).isInstanceOf(UncheckedIOException.class);
    assertThat(server.connect().receive().asText()).startsWith("DENIED");
    post("/api/unblock?host=127.0.0.0/9");
    assertThat(server.connect().run("PING")).hasToString("+PONG");
  }

  @Test
  void aStrangerNeedsAPasswordToBeSetAndNotToBeDenied() {
    var settings = new ServerSettings();
    InetAddress stranger = InetAddress.ofLiteral("192.0.2.130");
    assertThatThrownBy(() -> Door.checkStranger(stranger, settings, false))
        .hasMessageContaining("requirepass");
    settings.deniedClients = List.of(new AddressRange(InetAddress.ofLiteral("192.0.2.0"), 25));
    Door.checkStranger(stranger, settings, true);
    settings.deniedClients = List.of(new AddressRange(InetAddress.ofLiteral("192.0.2.0"), 24));
    assertThatThrownBy(() -> Door.checkStranger(stranger, settings, true))
        .hasMessageContaining("deny-clients");
  }

  private static String login(String userAndPassword) {
    return "Authorization: Basic "
        + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  private String get(String path, String... headers) throws IOException {
    return send("GET " + path, "localhost", headers);
  }

  private String post(String path, String... headers) throws IOException {
    var all = Stream.concat(Stream.of("X-Larder-Console: 1"), Stream.of(headers));
    return send("POST " + path, "localhost", all.toArray(String[]::new));
  }

  /// By hand, since no client lets a test choose its `Host`.
  private String send(String request, String host, String... headers) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.server.consolePort())) {
      String head = request + " HTTP/1.1\r\nConnection: close\r\nHost: " + host + "\r\n";
      String rest = Stream.of(headers).map(header -> header + "\r\n").collect(joining());
      socket.getOutputStream().write((head + rest + "\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
