package dev.larder.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.larder.server.security.ClientTls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options, named as in `redis-cli`, with which a command reaches servers.
final class AccessOptions {
  @Option(
      names = "--tls",
      scope = INHERIT,
      description = "Uses TLS, but for a redis:// URL. Any file for TLS implies it.")
  boolean tls;

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      scope = INHERIT,
      description =
          "The authority to trust, for any host. By default the JVM's, for the host that is named.")
  @Nullable Path authorities;

  @Option(
      names = "--cacertdir",
      paramLabel = "DIR",
      scope = INHERIT,
      description = "A folder of such authorities, as openssl rehash leaves it.")
  @Nullable Path folder;

  @Option(
      names = "--cert",
      paramLabel = "FILE",
      scope = INHERIT,
      description = "The certificate to show.")
  @Nullable Path certificate;

  @Option(names = "--key", paramLabel = "FILE", scope = INHERIT, description = "Its private key.")
  @Nullable Path key;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      scope = INHERIT,
      description = "Whom to log in as, with the password in REDISCLI_AUTH.")
  String user = Access.DEFAULT_USER;

  Access read() {
    if (key != null && certificate == null) {
      throw new IllegalArgumentException("--key needs --cert");
    }
    return new Access(
        tls || authorities != null || folder != null || certificate != null,
        new ClientTls(authorities, folder, certificate, key),
        user,
        "REDISCLI_AUTH");
  }
}
