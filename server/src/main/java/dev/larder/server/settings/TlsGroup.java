package dev.larder.server.settings;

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

/// TLS, which Larder does not speak.
final class TlsGroup {

  private TlsGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("TLS");
    group.unsupported("tls-port", PORT, "0", "TLS");
    group.unsupported("tls-replication", YES_NO, "no", "TLS to a primary");
    group.unsupported("tls-cluster", YES_NO, "no", "TLS between nodes");
    group.kept("tls-cert-file", PATH, "", "The server's certificate.");
    group.kept("tls-key-file", PATH, "", "That certificate's key.");
    group.kept("tls-key-file-pass", TEXT, "", "That key's passphrase.").with(SECRET);
    group.kept("tls-client-cert-file", PATH, "", "The certificate for outgoing connections.");
    group.kept("tls-client-key-file", PATH, "", "The key for outgoing connections.");
    group
        .kept(
            "tls-client-key-file-pass",
            TEXT,
            "",
            "The passphrase of the key for outgoing connections.")
        .with(SECRET);
    group.kept("tls-dh-params-file", PATH, "", "Diffie-Hellman parameters.");
    group.kept("tls-ca-cert-file", PATH, "", "A file of trusted authorities.");
    group.kept("tls-ca-cert-dir", PATH, "", "A folder of trusted authorities.");
    group.kept(
        "tls-auth-clients",
        oneOf("no", "yes", "optional"),
        "yes",
        "Whether clients need a certificate.");
    group.kept("tls-protocols", TEXT, "", "The versions on offer.");
    group.kept("tls-ciphers", TEXT, "", "The ciphers on offer up to TLS 1.2.");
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
