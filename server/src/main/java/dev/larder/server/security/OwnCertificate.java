package dev.larder.server.security;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/// What one end of a connection proves itself with.
record OwnCertificate(PrivateKey key, List<X509Certificate> chain) {
  static OwnCertificate read(PemFile certificateFile, PemFile keyFile, String passphrase) {
    List<X509Certificate> chain = certificateFile.certificates();
    return new OwnCertificate(keyFile.keyOf(chain.getFirst(), passphrase), chain);
  }
}
