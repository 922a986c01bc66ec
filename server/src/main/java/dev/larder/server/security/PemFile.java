package dev.larder.server.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.server.config.ByteText;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.SettingException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/// A file of certificates, a key, or both. Netty's own reader lacks OpenSSL's traditional keys,
/// which many tools still write. Whatever is wrong is a [SettingException].
final class PemFile {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final int LONG_LENGTH = 0x80;
  private static final byte[] VERSION_ZERO = {2, 1, 0};

  private final String setting;
  private final Path file;
  private final List<MatchResult> blocks;

  /// @param setting the one that named the file, for errors
  PemFile(String setting, Path file) {
    this.setting = setting;
    this.file = file;
    try {
      blocks = BLOCK.matcher(Files.readString(file, ISO_8859_1)).results().toList();
    } catch (IOException e) {
      throw problem("cannot be read: " + FileErrors.reason(e));
    }
  }

  List<X509Certificate> certificates() {
    if (labelled("CERTIFICATE").findAny().isEmpty()) {
      throw problem("holds no certificate in PEM form");
    }
    try {
      var factory = CertificateFactory.getInstance("X.509");
      var certificates = new ArrayList<X509Certificate>();
      for (MatchResult block : labelled("CERTIFICATE").toList()) {
        certificates.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(decode(block))));
      }
      return certificates;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw problem("holds a damaged certificate: " + e.getMessage());
    }
  }

  /// The key that belongs to a certificate.
  PrivateKey keyOf(X509Certificate certificate, String passphrase) {
    MatchResult block =
        labelled("PRIVATE KEY").findFirst().orElseThrow(() -> problem("holds no key in PEM form"));
    if (block.group(2).contains("ENCRYPTED")) {
      throw problem("is encrypted in an old way. Convert it with: openssl pkcs8 -topk8");
    }
    PublicKey publicKey = certificate.getPublicKey();
    if (!Set.of("RSA", "EC").contains(publicKey.getAlgorithm())) {
      throw problem("is for " + publicKey.getAlgorithm() + ". Use an RSA or an EC certificate");
    }
    try {
      PKCS8EncodedKeySpec encoded =
          switch (block.group(1)) {
            case "PRIVATE KEY" -> new PKCS8EncodedKeySpec(decode(block));
            case "ENCRYPTED PRIVATE KEY" -> decrypt(decode(block), passphrase);
            default -> wrapTraditional(decode(block), publicKey);
          };
      PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(encoded);
      checkPair(key, publicKey);
      return key;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw problem("does not hold the key of its certificate");
    }
  }

  private Stream<MatchResult> labelled(String ending) {
    return blocks.stream().filter(block -> block.group(1).endsWith(ending));
  }

  private static byte[] decode(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  private PKCS8EncodedKeySpec decrypt(byte[] encrypted, String passphrase) {
    try {
      var info = new EncryptedPrivateKeyInfo(encrypted);
      var secret = new PBEKeySpec(ByteText.decode(passphrase).toCharArray());
      return info.getKeySpec(
          SecretKeyFactory.getInstance(info.getAlgName()).generateSecret(secret));
    } catch (GeneralSecurityException | IOException e) {
      throw problem(
          "cannot be decrypted. Check tls-key-file-pass, or decrypt it with: openssl pkey");
    }
  }

  /// PKCS #8 is a traditional key after the name of its algorithm, and a public key's encoding
  /// starts with that name.
  private static PKCS8EncodedKeySpec wrapTraditional(byte[] key, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int start = 2 + ((info[1] & LONG_LENGTH) == 0 ? 0 : info[1] & (LONG_LENGTH - 1));
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return new PKCS8EncodedKeySpec(der(SEQUENCE, VERSION_ZERO, algorithm, der(OCTET_STRING, key)));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    int lengthBytes = length < LONG_LENGTH ? 0 : length <= 0xFF ? 1 : 2;
    var out = new ByteArrayOutputStream();
    out.write(tag);
    out.write(lengthBytes == 0 ? length : LONG_LENGTH | lengthBytes);
    for (int i = lengthBytes - 1; i >= 0; i--) {
      out.write(length >> (Byte.SIZE * i));
    }
    Stream.of(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  /// A mismatch would otherwise show only in every client's failed handshake.
  private static void checkPair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    var signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    if (!signature.verify(signed)) {
      throw new InvalidKeySpecException();
    }
  }

  private SettingException problem(String what) {
    return new SettingException(ByteText.encode(setting + " " + file + " " + what));
  }
}
