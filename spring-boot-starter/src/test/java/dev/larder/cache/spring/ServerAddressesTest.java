package dev.larder.cache.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class ServerAddressesTest {
  private final StaticListableBeanFactory beans = new StaticListableBeanFactory();

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timeout=1s                                        | localhost:6379/0
          host=a port=1 database=2 username=u password=p    | u:p@a:1/2
          host=::1 ssl.enabled=true                         | tls ::1:6379/0
          ssl.enabled=false ssl.bundle=b                    | localhost:6379/0
          url=rediss://u:p@a:1/2 host=b password=q          | tls u:p@a:1/2
          url=redis://[::1]:1                               | [::1]:1/0
          cluster.nodes=a:1,b:2 password=p                  | null:p@a:1/0, null:p@b:2/0
          cluster.max-redirects=3                           | localhost:6379/0
          sentinel.master=m sentinel.nodes=a:1 database=2   | m/2 through [a:1/0]
          sentinel.master=m sentinel.nodes=a:1 sentinel.password=s password=p | null:p@m/0 through [null:s@a:1/0]
          """)
  void propertiesSayWhereTheServerIs(String given, String expected) {
    RedisProperties properties = bind(given);
    assertThat(spell(properties.addresses(beans.getBeanProvider(SslBundles.class)), properties))
        .isEqualTo(expected);
  }

  @Test
  void aListOfPrimaryAndReplicasIsRefused() {
    RedisProperties properties = bind("masterreplica.nodes=a:1,b:2");
    assertThatThrownBy(() -> properties.addresses(beans.getBeanProvider(SslBundles.class)))
        .hasMessageContaining("masterreplica");
  }

  @Test
  void aBeanSaysSoToo() {
    var details = new ConnectionDetails(beans.getBeanProvider(DataRedisConnectionDetails.class));
    assertThat(details.addresses()).isEmpty();
    beans.addBean(
        "container",
        new DataRedisConnectionDetails() {
          @Override
          public Standalone getStandalone() {
            return Standalone.of("a", 1, 2);
          }
        });
    assertThat(spell(details.addresses().orElseThrow(), bind("host=b"))).isEqualTo("a:1/2");
  }

  private static RedisProperties bind(String given) {
    Map<String, Object> properties =
        Stream.of(given.split(" ", -1))
            .map(property -> property.split("=", 2))
            .collect(Collectors.toMap(pair -> "spring.data.redis." + pair[0], pair -> pair[1]));
    var environment = new StandardEnvironment();
    environment.getPropertySources().addFirst(new MapPropertySource("test", properties));
    return RedisProperties.of(environment);
  }

  private static String spell(ServerAddresses addresses, RedisProperties properties) {
    return addresses.uris(properties).stream()
        .map(ServerAddressesTest::spell)
        .collect(Collectors.joining(", "));
  }

  @SuppressWarnings("deprecation")
  private static String spell(RedisURI uri) {
    RedisCredentials login = uri.getCredentialsProvider().resolveCredentials().block();
    var sentinels = uri.getSentinels().stream().map(ServerAddressesTest::spell).toList();
    return (uri.isSsl() ? "tls " : "")
        + (login.hasPassword()
            ? login.getUsername() + ":" + new String(login.getPassword()) + "@"
            : "")
        + (sentinels.isEmpty() ? uri.getHost() + ":" + uri.getPort() : uri.getSentinelMasterId())
        + "/"
        + uri.getDatabase()
        + (sentinels.isEmpty() ? "" : " through " + sentinels);
  }
}
