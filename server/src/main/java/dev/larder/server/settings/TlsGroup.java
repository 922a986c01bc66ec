package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.REREAD;
import static dev.larder.server.config.Setting.Trait.SECRET;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.PORT;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.integer;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// Encrypted connections.
final class TlsGroup {

  private TlsGroup() {}

  static void declare(Configuration configuration, TlsSettings tls) {
    SettingGroup group = configuration.group("TLS");
    group
        .obeyed(
            "tls-port",
            PORT,
            () -> Math.max(0, tls.port),
            value -> tls.port = value,
            "The port for TLS, on the addresses of `bind`; 0 for none.")
        .with(FIXED);
    group.obeyed(
        "tls-replication",
        YES_NO,
        () -> tls.replication,
        value -> tls.replication = value,
        "Whether a replica connects to its primary with TLS.");
    group.obeyed(
        "tls-cluster",
        YES_NO,
        () -> tls.cluster,
        value -> tls.cluster = value,
        "Whether `MIGRATE` connects with TLS. In a cluster it needs `tls-replication`, by which"
            + " nodes reach each other.");
    group
        .obeyed(
            "tls-cert-file",
            PATH,
            () -> tls.certificateFile,
            value -> tls.certificateFile = value,
            "The server's certificate, and after it any intermediate ones.")
        .with(REREAD);
    group
        .obeyed(
            "tls-key-file",
            PATH,
            () -> tls.keyFile,
            value -> tls.keyFile = value,
            "That certificate's key.")
        .with(REREAD);
    group
        .obeyed(
            "tls-key-file-pass",
            TEXT,
            () -> tls.keyPassphrase,
            value -> tls.keyPassphrase = value,
            "That key's passphrase.")
        .with(SECRET);
    group
        .obeyed(
            "tls-client-cert-file",
            PATH,
            () -> tls.clientCertificateFile,
            value -> tls.clientCertificateFile = value,
            "The certificate for outgoing connections, if it is not `tls-cert-file`.")
        .with(REREAD);
    group
        .obeyed(
            "tls-client-key-file",
            PATH,
            () -> tls.clientKeyFile,
            value -> tls.clientKeyFile = value,
            "The key for outgoing connections.")
        .with(REREAD);
    group
        .obeyed(
            "tls-client-key-file-pass",
            TEXT,
            () -> tls.clientKeyPassphrase,
            value -> tls.clientKeyPassphrase = value,
            "The passphrase of the key for outgoing connections.")
        .with(SECRET);
    group.kept("tls-dh-params-file", PATH, "", "Diffie-Hellman parameters.");
    group
        .obeyed(
            "tls-ca-cert-file",
            PATH,
            () -> tls.authoritiesFile,
            value -> tls.authoritiesFile = value,
            "A file of trusted authorities.")
        .with(REREAD);
    group
        .obeyed(
            "tls-ca-cert-dir",
            PATH,
            () -> tls.authoritiesFolder,
            value -> tls.authoritiesFolder = value,
            "A folder of trusted authorities, prepared by `openssl rehash`.")
        .with(REREAD);
    group.obeyed(
        "tls-auth-clients",
        oneOf(TlsSettings.ClientCertificate.class),
        () -> tls.clientCertificate,
        value -> tls.clientCertificate = value,
        "Whether clients need a certificate.");
    group.obeyed(
        "tls-protocols",
        TEXT,
        () -> tls.protocols,
        value -> tls.protocols = value,
        "The versions on offer, of `TLSv1.2` and `TLSv1.3`; empty for both.");
    group.obeyed(
        "tls-ciphers",
        TEXT,
        () -> tls.ciphers,
        value -> tls.ciphers = value,
        "The [suites](security.md#tls) on offer in TLS 1.2.");
    group.kept("tls-ciphersuites", TEXT, "", "The ciphers on offer in TLS 1.3.");
    group.kept(
        "tls-prefer-server-ciphers", YES_NO, "no", "Whether the server's order of ciphers wins.");
    group.kept("tls-session-caching", YES_NO, "yes", "Whether sessions can resume.");
    group.kept("tls-session-cache-size", NATURAL, "20480", "The sessions remembered.");
    group.kept(
        "tls-session-cache-timeout", NATURAL, "300", "The seconds that a session is remembered.");
    group.kept(
        "max-new-tls-connections-per-cycle",
        integer(1, 1000),
        "1",
        "The TLS connections accepted in one turn.");
  }
}
