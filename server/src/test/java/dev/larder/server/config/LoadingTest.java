package dev.larder.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadingTest {
  @TempDir Path folder;
  private final Settings settings = new Settings();
  private final Configuration configuration = settings.configuration();

  @Test
  void debiansSettingsLoad() throws IOException {
    // Only the package itself makes its data folder.
    String debian = Files.readString(Path.of("src/test/resources/debian.conf"));
    load(write("redis.conf", debian.replace("dir /var/lib/redis", "dir .")));
    assertThat(settings.process().daemonize).isTrue();
    assertThat(settings.server().bind).containsExactly("127.0.0.1", "-::1");
    assertThat(configuration.givenInVain())
        .contains("jemalloc-bg-thread")
        .doesNotContain("hz", "activedefrag");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MaxMemory 2GB                        | maxmemory        | 2147483648
          maxmemory 2g                         | maxmemory        | 2000000000
          maxmemory "100Mb"                    | maxmemory        | 104857600
          maxmemory-policy 'ALLKEYS-LFU'       | maxmemory-policy | allkeys-lfu
          slave-read-only no                   | replica-read-only | no
          hz 20;  # it's a comment;;hz\t30     | hz               | 30
          hz 9999                              | hz               | 500
          requirepass "a \\x41#\\""            | requirepass      | a A#"
          requirepass #1                       | requirepass      | #1
          unixsocketperm 0770                  | unixsocketperm   | 770
          save 900 1;save ""                   | save             | ``
          save 900 1;save                      | save             | ``
          slaveof NO ONE                       | replicaof        | ``
          io-threads-do-reads yes;io-threads 4 | io-threads       | 4
          client-output-buffer-limit normal 1k 2 3;client-output-buffer-limit replica 4 5 6 \
          | client-output-buffer-limit | normal 1000 2 3 slave 4 5 6 pubsub 33554432 8388608 60
          """)
  void readsAFileSavedOnWindows(String lines, String name, String value) throws IOException {
    load(write("redis.conf", "\uFEFF" + lines.replace(";", "\r\n")));
    assertThat(configuration.get(name).text()).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          maxmemory-policy no-eviction | Did you mean 'noeviction'?
          maxmemory-policy volatil-ttl | Did you mean 'volatile-ttl'?
          max-memory 1gb               | no setting named 'max-memory'. Did you mean 'maxmemory'?
          maxmemory 1.5gb              | such as 1536mb
          maxmemory 1 gb               | It takes one word
          maxmemory ""                 | must be a memory value
          maxmemory 9999999999999gb    | must be between 0 and
          maxmemory 101%               | less or equal to 100
          maxmemory                    | The value is missing
          bind 127.0.0.1 # local       | A comment must stand on a line of its own
          requirepass "open            | unbalanced quotes
          requirepass two words        | 'requirepass': wrong number
          dir /no/such/folder          | No such file or directory
          include /no/such.conf        | Cannot read /no/such.conf: No such file
          cluster-slave-no-failover yes | replica-priority 0
          save 900                     | Invalid save parameters
          replicaof 127.0.0.1:6380     | a host and a port
          """)
  void namesTheLineAndTheCause(String line, String cause) throws IOException {
    String file = write("redis.conf", "# First\n\n" + line + "\nhz 10\n");
    assertThatThrownBy(() -> load(file))
        .hasMessageStartingWith(file + ", line 3: ")
        .hasMessageContaining(cause);
  }

  @Test
  void includesAreReadInPlaceAndInOrder() throws IOException {
    write("b.part", "hz 3\ntimeout 3");
    write("a.part", "hz 2\nmaxclients 2");
    write(".hidden.part", "nonsense");
    load(
        write(
            "redis.conf",
            "maxclients 1\ndir '" + folder + "'\ninclude *.part\ninclude none/*\ntimeout 4"));
    assertThat(texts("maxclients", "hz", "timeout")).containsExactly("2", "3", "4");
  }

  @Test
  void aCircleOfIncludesIsNamed() throws IOException {
    String file = write("redis.conf", "include '" + folder.resolve("other.conf") + "'");
    write("other.conf", "include '" + file + "'");
    assertThatThrownBy(() -> load(file))
        .hasMessageEndingWith("other.conf, line 1: " + file + " includes itself.");
  }

  @Test
  void optionsOverrideStandardInputAndTheFile() throws IOException {
    String file = write("redis.conf", "hz 1\ntimeout 1\nmaxclients 1\nsave 900 1\nappendonly yes");
    load(
        file,
        "--hz",
        "3",
        "--save",
        "--appendonly",
        "no",
        "--bind",
        "127.0.0.1",
        "-::1",
        "--requirepass",
        "--odd one",
        "--maxmemory 1kb",
        "--databases=2",
        "-");
    assertThat(
            texts("maxclients", "timeout", "hz", "bind", "requirepass", "maxmemory", "databases"))
        .containsExactly("1", "2", "3", "127.0.0.1 -::1", "--odd one", "1024", "2");
  }

  @Test
  void aPasswordIsTheBytesThatAClientWouldSend() throws IOException {
    load(write("redis.conf", "requirepass voilà"));
    assertThat(settings.engine().password).isEqualTo("voil\u00c3\u00a0");
    load("--requirepass", "é");
    assertThat(settings.engine().password).isEqualTo("\u00c3\u00a9");
    assertThatThrownBy(() -> load("--requirepass", "\uFFFD")).hasMessageContaining("LC_ALL");
  }

  @Test
  void percentagesAreOfTheSystemAndOfMaxmemory() {
    load("--maxmemory", "100%");
    long system = settings.engine().maxMemoryBytes;
    assertThat(system).isGreaterThan(64 << 20);
    load("--maxmemory-clients", "10%", "--maxmemory", "75%");
    assertThat(settings.engine().maxMemoryBytes).isBetween(system / 4 * 3 - 2, system / 4 * 3 + 2);
    load("--maxmemory", "1m");
    assertThat(settings.server().clientBudgetBytes).isEqualTo(100_000);
  }

  @Test
  void aFailingHookTakesBackEveryValueAndEveryEarlierHook() {
    var applied = new ArrayList<Integer>();
    configuration.onChange(() -> applied.add(settings.engine().hz), "hz", "maxclients");
    configuration.onChange(
        () -> {
          throw new SettingException("busy");
        },
        "timeout");
    var values = new TreeMap<>(Map.of("hz", "50", "maxclients", "5", "timeout", "9"));
    assertThatThrownBy(
            () ->
                configuration.change(
                    values, (name, reason) -> new IllegalStateException(name + " " + reason)))
        .hasMessage("timeout busy");
    assertThat(applied).containsExactly(50, 10);
    assertThat(texts("hz", "maxclients", "timeout")).containsExactly("10", "10000", "0");
  }

  private void load(String... arguments) {
    configuration.load(
        Arguments.parse(List.of(arguments), () -> "hz 2\ntimeout 2".getBytes(UTF_8)));
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private List<String> texts(String... names) {
    return Stream.of(names).map(name -> configuration.get(name).text()).toList();
  }
}
