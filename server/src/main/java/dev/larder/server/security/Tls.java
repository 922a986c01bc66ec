package dev.larder.server.security;

import static java.util.Objects.requireNonNull;

import dev.larder.server.config.ByteText;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.SettingException;
import dev.larder.server.settings.ServerSettings;
import dev.larder.server.settings.Settings;
import dev.larder.server.settings.TlsSettings;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/// Secures connections as the `tls-*` settings say. Until it is loaded it costs nothing. Guarded by
/// the engine lock.
public final class Tls implements AutoCloseable {
  /// Replies have left before an orderly close, and a client that is dropped is not waited for.
  private static final long FAREWELL_MILLIS = 100;

  /// How a server or a tool connects to a server. As in Redis, that one's certificate must come
  /// from a trusted authority, and may name any host unless it `checksHost`.
  public record Outgoing(SSLContext context, List<String> protocols, boolean checksHost) {
    /// @param authorities none for the JVM's. Those vouch for anyone, so the host is then checked.
    /// @param protocols as `tls-protocols`
    static Outgoing of(
        List<X509Certificate> authorities, Optional<OwnCertificate> own, String protocols)
        throws SSLException {
      SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
      if (!authorities.isEmpty()) {
        builder.trustManager(authorities);
      }
      own.ifPresent(shown -> builder.keyManager(shown.key(), shown.chain()));
      return new Outgoing(
          ((JdkSslContext) builder.build()).context(),
          TlsChoices.protocols(protocols),
          authorities.isEmpty());
    }

    /// Shakes hands over a connected socket. It needs no lock.
    public Socket secure(Socket socket) throws IOException {
      var secured =
          (SSLSocket)
              context
                  .getSocketFactory()
                  .createSocket(
                      socket,
                      ((InetSocketAddress) socket.getRemoteSocketAddress()).getHostString(),
                      socket.getPort(),
                      true);
      secured.setEnabledProtocols(protocols.toArray(String[]::new));
      if (checksHost) {
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
      }
      secured.startHandshake();
      return secured;
    }
  }

  private final ServerSettings server;
  private final TlsSettings settings;
  private final boolean clustered;
  private final System.Logger log;
  private @Nullable SslContext context;
  private volatile Optional<Outgoing> outgoing = Optional.empty();
  private Optional<Outgoing> migrating = Optional.empty();

  public Tls(Settings all, System.Logger log) {
    server = all.server();
    clustered = all.engine().clustered;
    this.log = log;
    settings = server.tls;
  }

  public void loadAtStart() throws IOException {
    try {
      load();
    } catch (SettingException e) {
      throw new IOException(
          "Cannot use TLS: " + ByteText.decode(requireNonNull(e.getMessage())), e);
    }
    if (context != null && !OpenSsl.isAvailable()) {
      log.log(Level.INFO, "BoringSSL cannot load here, so TLS uses the JDK's slower code");
    }
  }

  /// Has each `CONFIG SET` of what it reads take effect, or fail as a whole.
  public void reloadOnChanges(Configuration configuration) {
    configuration.onChange(
        this::load,
        "tls-cert-file",
        "tls-key-file",
        "tls-key-file-pass",
        "tls-replication",
        "tls-cluster",
        "tls-client-cert-file",
        "tls-client-key-file",
        "tls-client-key-file-pass",
        "tls-ca-cert-file",
        "tls-ca-cert-dir",
        "tls-auth-clients",
        "tls-protocols",
        "tls-ciphers");
  }

  /// Reads the files again for the connections to come, if any use TLS.
  ///
  /// @throws SettingException and goes on as before
  private void load() {
    if (settings.cluster && clustered && !settings.replication) {
      throw new SettingException(
          "tls-cluster needs tls-replication, since nodes reach each other as replicas do");
    }
    try {
      Optional<Outgoing> freshOutgoing =
          settings.replication || settings.cluster ? Optional.of(newOutgoing()) : Optional.empty();
      SslContext fresh = settings.port == 0 ? null : builder().build();
      close();
      context = fresh;
      outgoing = freshOutgoing.filter(_ -> settings.replication);
      migrating = freshOutgoing.filter(_ -> settings.cluster);
    } catch (SSLException e) {
      throw new SettingException("Unable to update TLS configuration: " + e.getMessage());
    }
  }

  /// How to connect to a primary, if `tls-replication` is on.
  public Optional<Outgoing> outgoing() {
    return outgoing;
  }

  /// How `MIGRATE` connects, if `tls-cluster` is on.
  public Optional<Outgoing> migrating() {
    return migrating;
  }

  /// Makes an accepted channel speak TLS.
  public void secure(Channel channel) {
    SslHandler handler = requireNonNull(context).newHandler(channel.alloc());
    handler.setCloseNotifyFlushTimeoutMillis(FAREWELL_MILLIS);
    channel.pipeline().addFirst(handler);
  }

  /// Connections keep the native context alive for as long as they use it.
  @Override
  public void close() {
    if (context != null) {
      ReferenceCountUtil.release(context);
      context = null;
    }
  }

  private SslContextBuilder builder() {
    OwnCertificate own = ownCertificate();
    SslContextBuilder builder =
        SslContextBuilder.forServer(own.key(), own.chain())
            .sslProvider(OpenSsl.isAvailable() ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK)
            .protocols(TlsChoices.protocols(settings.protocols))
            .ciphers(TlsChoices.suites(settings.ciphers));
    return switch (settings.clientCertificate) {
      case NO -> builder;
      case YES -> builder.clientAuth(ClientAuth.REQUIRE).trustManager(authorities());
      case OPTIONAL -> builder.clientAuth(ClientAuth.OPTIONAL).trustManager(authorities());
    };
  }

  /// For mutual TLS by another library, if there is a certificate.
  ///
  /// @throws SettingException if its key or the authorities are missing
  public Optional<Credentials> credentials() {
    if (settings.certificateFile.isEmpty()) {
      return Optional.empty();
    }
    if (settings.keyFile.isEmpty()
        || (settings.authoritiesFile.isEmpty() && settings.authoritiesFolder.isEmpty())) {
      throw new SettingException(
          "Mutual TLS needs tls-key-file, and tls-ca-cert-file or tls-ca-cert-dir");
    }
    OwnCertificate own = ownCertificate();
    return Optional.of(Credentials.of(own.key(), own.chain(), authorities()));
  }

  private Outgoing newOutgoing() throws SSLException {
    if (settings.authoritiesFile.isEmpty() && settings.authoritiesFolder.isEmpty()) {
      throw new SettingException(
          outgoingSetting()
              + " needs the other server's authority in tls-ca-cert-file or tls-ca-cert-dir");
    }
    return Outgoing.of(authorities(), clientCertificate(), settings.protocols);
  }

  private Optional<OwnCertificate> clientCertificate() {
    if (settings.clientCertificateFile.isEmpty()) {
      return settings.certificateFile.isEmpty() ? Optional.empty() : Optional.of(ownCertificate());
    }
    return Optional.of(
        OwnCertificate.read(
            read("tls-client-cert-file", settings.clientCertificateFile),
            read("tls-client-key-file", settings.clientKeyFile),
            settings.clientKeyPassphrase));
  }

  private OwnCertificate ownCertificate() {
    return OwnCertificate.read(
        read("tls-cert-file", settings.certificateFile),
        read("tls-key-file", settings.keyFile),
        settings.keyPassphrase);
  }

  /// Never empty, which would mean every public authority that the JVM trusts.
  private List<X509Certificate> authorities() {
    var found = new ArrayList<X509Certificate>();
    if (!settings.authoritiesFile.isEmpty()) {
      found.addAll(read("tls-ca-cert-file", settings.authoritiesFile).certificates());
    }
    if (!settings.authoritiesFolder.isEmpty()) {
      found.addAll(
          authoritiesIn("tls-ca-cert-dir", server.dir.resolve(settings.authoritiesFolder)));
    }
    if (found.isEmpty()) {
      throw new SettingException(
          "tls-auth-clients needs an authority in tls-ca-cert-file or tls-ca-cert-dir. To let"
              + " clients in without a certificate, set it to no");
    }
    return found;
  }

  /// As for OpenSSL, only the files that `openssl rehash` has named are trusted.
  static List<X509Certificate> authoritiesIn(String setting, Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> String.valueOf(file.getFileName()).matches("\\p{XDigit}{8}\\.\\d+"))
          .flatMap(file -> new PemFile(setting, file).certificates().stream())
          .toList();
    } catch (IOException e) {
      throw new SettingException(
          ByteText.encode(setting + " " + folder + " cannot be read: " + FileErrors.reason(e)));
    }
  }

  private String outgoingSetting() {
    return settings.replication ? "tls-replication" : "tls-cluster";
  }

  private PemFile read(String setting, String path) {
    if (path.isEmpty()) {
      throw new SettingException(
          (settings.port == 0 ? outgoingSetting() : "tls-port") + " needs " + setting);
    }
    return new PemFile(setting, server.dir.resolve(path));
  }
}
