package dev.larder.server.settings;

/// Read under the engine lock. An empty text stands for none, or for the default.
public final class TlsSettings {
  /// Whether a client must show a certificate.
  public enum ClientCertificate {
    NO,
    YES,
    OPTIONAL
  }

  /// 0 for no TLS, or [ServerSettings#ANY_PORT].
  public int port;

  public String certificateFile = "";
  public String keyFile = "";
  public String keyPassphrase = "";
  public boolean replication;
  public boolean cluster;

  /// For outgoing connections, in place of the three above.
  public String clientCertificateFile = "";

  public String clientKeyFile = "";
  public String clientKeyPassphrase = "";
  public String authoritiesFile = "";
  public String authoritiesFolder = "";
  public ClientCertificate clientCertificate = ClientCertificate.YES;
  public String protocols = "";
  public String ciphers = "";
}
