package dev.larder.server.security;

import static java.util.Objects.requireNonNull;

import dev.larder.server.config.ByteText;
import dev.larder.server.config.SettingException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/// The files for TLS that a tool is given, by the options of `redis-cli`.
///
/// @param authorities by default the JVM's
/// @param folder of further authorities
/// @param key by default in the certificate's file
public record ClientTls(
    @Nullable Path authorities,
    @Nullable Path folder,
    @Nullable Path certificate,
    @Nullable Path key) {

  /// With those of the others that are given.
  public ClientTls replacedBy(
      @Nullable Path otherAuthorities, @Nullable Path otherCertificate, @Nullable Path otherKey) {
    return new ClientTls(
        otherAuthorities == null ? authorities : otherAuthorities,
        otherAuthorities == null ? folder : null,
        otherCertificate == null ? certificate : otherCertificate,
        otherCertificate == null ? key : otherKey);
  }

  /// Reads the files.
  ///
  /// @throws IllegalArgumentException that says what is wrong with a file
  public Tls.Outgoing load() {
    try {
      return Tls.Outgoing.of(trusted(), Optional.ofNullable(certificate).map(this::own), "");
    } catch (SettingException | SSLException e) {
      throw new IllegalArgumentException(ByteText.decode(requireNonNull(e.getMessage())), e);
    }
  }

  private OwnCertificate own(Path file) {
    return OwnCertificate.read(
        new PemFile("--cert", file), new PemFile("--key", key == null ? file : key), "");
  }

  private List<X509Certificate> trusted() {
    var found = new ArrayList<X509Certificate>();
    if (authorities != null) {
      found.addAll(new PemFile("--cacert", authorities).certificates());
    }
    if (folder != null) {
      found.addAll(Tls.authoritiesIn("--cacertdir", folder));
    }
    if (folder != null && found.isEmpty()) {
      throw new SettingException("--cacertdir holds no certificate that openssl rehash has named");
    }
    return found;
  }
}
