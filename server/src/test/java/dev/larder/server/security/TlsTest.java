package dev.larder.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SslOptions;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

@Timeout(60)
class TlsTest {
  private static final Path FILES = Path.of("src/test/resources/tls").toAbsolutePath();

  @ParameterizedTest
  @ValueSource(strings = {"auto", "nio"})
  void lettuceSendsValuesOfManyRecords(String transport) {
    try (var larder = start("io-transport", transport);
        var client = RedisClient.create("rediss://localhost:" + larder.server.tlsPort())) {
      var identity =
          SslOptions.builder()
              .jdkSslProvider()
              .trustManager(file("ca.crt"))
              .keyManager(file("ec.crt"), file("ec.key"), null);
      client.setOptions(ClientOptions.builder().sslOptions(identity.build()).build());
      var commands = client.connect().sync();
      String value = "0123456789".repeat(200_000);
      commands.set("k", value);
      assertThat(commands.get("k")).isEqualTo(value);
      assertThat(larder.connect().run("STRLEN k")).hasToString(":2000000");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "yes, ec, true",
    "yes, none, false",
    "yes, stranger, false",
    "optional, none, true",
    "no, none, true"
  })
  void onlyTheAuthoritysCertificatesGetIn(String mode, String identity, boolean admitted)
      throws IOException {
    try (var larder = start("tls-auth-clients", mode)) {
      SSLSocket socket = connect(larder, identity);
      if (admitted) {
        assertThat(ping(socket)).isEqualTo("PONG");
      } else {
        assertThatThrownBy(() -> ping(socket)).isInstanceOf(JedisConnectionException.class);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"rsa, rsa", "rsa, rsa-traditional", "ec, ec-traditional", "ec, ec-encrypted"})
  void readsEachFormOfKey(String certificate, String key) throws IOException {
    try (var larder =
        start(
            "tls-cert-file",
            certificate + ".crt",
            "tls-key-file",
            key + ".key",
            "tls-key-file-pass",
            "secret")) {
      assertThat(ping(connect(larder, "ec"))).isEqualTo("PONG");
    }
  }

  @Test
  void settingAFileAgainReloadsItForNewConnections(@TempDir Path folder) throws IOException {
    Path both = folder.resolve("server.pem");
    Files.writeString(both, read("ec.crt") + read("ec.key"));
    try (var larder = start("tls-cert-file", both.toString(), "tls-key-file", both.toString())) {
      RespClient admin = larder.connect();
      SSLSocket early = connect(larder, "ec");
      early.startHandshake();
      Files.writeString(both, "\uFEFF" + (read("rsa.key") + read("rsa.crt")).replace("\n", "\r\n"));
      assertThat(admin.call("CONFIG", "SET", "tls-cert-file", both.toString())).hasToString("+OK");
      assertThat(admin.run("CONFIG SET tls-key-file ec.key").asText())
          .contains("does not hold the key");
      assertThat(session(larder).getPeerPrincipal()).hasToString("CN=rsa");
      assertThat(ping(early)).isEqualTo("PONG");
    }
  }

  @Test
  void offersOnlyTheChosenVersionsAndSuites() throws IOException {
    try (var larder =
        start(
            "tls-protocols",
            "TLSv1.1 TLSv1.2",
            "tls-ciphers",
            "RC4-SHA:ECDHE-ECDSA-AES256-GCM-SHA384:!MEDIUM")) {
      assertThat(session(larder).getCipherSuite())
          .isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384");
      larder.connect().run("CONFIG SET tls-protocols TLSv1.3");
      assertThat(session(larder).getProtocol()).isEqualTo("TLSv1.3");
    }
  }

  @Test
  void trustsTheHashedNamesInAFolder(@TempDir Path folder) throws IOException {
    Files.copy(FILES.resolve("ca.crt"), folder.resolve("0123abcd.0"));
    Files.copy(FILES.resolve("stranger.crt"), folder.resolve("stranger.crt"));
    try (var larder = start("tls-ca-cert-file", "", "tls-ca-cert-dir", folder.toString())) {
      assertThat(ping(connect(larder, "ec"))).isEqualTo("PONG");
      assertThatThrownBy(() -> ping(connect(larder, "stranger")))
          .isInstanceOf(JedisConnectionException.class);
    }
  }

  @Test
  void migrateSpeaksTlsToTargetsThatItTrusts() throws IOException {
    try (var source = start("tls-cluster", "yes");
        var target = start();
        var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      RespClient client = source.connect();
      String migrate = "MIGRATE 127.0.0.1 " + target.server.tlsPort() + " %s 0 60000";
      client.run("SETRANGE large 500000 end");
      client.run("MSET a 1 b 2");
      assertThat(client.run(migrate.formatted("large"))).hasToString("+OK");
      assertThat(client.run(migrate.formatted("a"))).hasToString("+OK");
      assertThat(target.connect().run("STRLEN large")).hasToString(":500003");
      assertThat(target.connect().run("INFO clients").asText()).contains("connected_clients:3");
      assertThat(client.run("MIGRATE 127.0.0.1 " + silent.getLocalPort() + " b 0 50").asText())
          .startsWith("IOERR");
      client.run("CONFIG SET tls-ca-cert-file stranger.crt");
      assertThat(client.run(migrate.formatted("b")).asText()).startsWith("IOERR");
      assertThat(client.run("KEYS *")).hasToString("*[\"b\"]");
    }
    assertThatThrownBy(() -> start("tls-cluster", "yes", "cluster-enabled", "yes"))
        .hasMessageContaining("needs tls-replication");
  }

  @Test
  void plainTextOnTheTlsPortRunsNothing() {
    try (var larder = start();
        var plain = new RespClient(larder.server.tlsPort())) {
      assertThatThrownBy(() -> plain.run("SET k v")).isInstanceOf(UncheckedIOException.class);
      assertThat(larder.connect().run("DBSIZE")).hasToString(":0");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "tls-cert-file, '', needs tls-cert-file",
    "tls-cert-file, absent.crt, No such file",
    "tls-cert-file, ec.key, holds no certificate",
    "tls-key-file, stranger.key, does not hold the key",
    "tls-key-file, ec-encrypted.key, tls-key-file-pass",
    "tls-ca-cert-file, '', needs an authority",
    "tls-protocols, TLSv1, must include",
    "tls-ciphers, RC4-SHA, leaves none",
    "tls-ciphers, DEFAULT:!AES128, cannot take !AES128"
  })
  void aBadSettingStopsTheStart(String setting, String value, String cause) {
    assertThatThrownBy(() -> start(setting, value)).hasMessageContaining(cause);
  }

  private static TestServer start(String... settings) {
    return new TestServer(
        builder -> {
          builder
              .tlsPort(0)
              .set("save", "")
              .set("dir", FILES.toString())
              .set("tls-ca-cert-file", "ca.crt");
          builder.set("tls-cert-file", "ec.crt").set("tls-key-file", "ec.key");
          for (int i = 0; i < settings.length; i += 2) {
            builder.set(settings[i], settings[i + 1]);
          }
        });
  }

  private static SSLSocket connect(TestServer larder, String identity) throws IOException {
    var builder =
        SslContextBuilder.forClient().sslProvider(SslProvider.JDK).trustManager(file("ca.crt"));
    if (!identity.equals("none")) {
      builder.keyManager(file(identity + ".crt"), file(identity + ".key"));
    }
    SSLSocketFactory sockets = ((JdkSslContext) builder.build()).context().getSocketFactory();
    return (SSLSocket) sockets.createSocket("localhost", larder.server.tlsPort());
  }

  private static SSLSession session(TestServer larder) throws IOException {
    try (SSLSocket socket = connect(larder, "ec")) {
      return socket.getSession();
    }
  }

  private static String ping(SSLSocket socket) {
    try (var jedis = new Jedis(() -> socket)) {
      return jedis.ping();
    }
  }

  private static File file(String name) {
    return FILES.resolve(name).toFile();
  }

  private static String read(String name) throws IOException {
    return Files.readString(FILES.resolve(name));
  }
}
