package dev.larder.server.security;

import dev.larder.server.config.SettingException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Reads `tls-protocols` and `tls-ciphers`.
final class TlsChoices {
  private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");
  private static final Pattern OLD_PROTOCOL = Pattern.compile("(?i)TLSv1(\\.1)?");

  private static final List<String> MODERN_SUITES =
      List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

  /// A suite of TLS 1.2, as OpenSSL and as Java name it.
  private record Suite(String name, String javaName) {}

  private static final List<Suite> SUITES =
      Stream.of(
              new Suite("AES128-GCM-SHA256", "AES_128_GCM_SHA256"),
              new Suite("AES256-GCM-SHA384", "AES_256_GCM_SHA384"),
              new Suite("CHACHA20-POLY1305", "CHACHA20_POLY1305_SHA256"))
          .flatMap(
              cipher ->
                  Stream.of("ECDSA", "RSA")
                      .map(
                          key ->
                              new Suite(
                                  "ECDHE-" + key + "-" + cipher.name(),
                                  "TLS_ECDHE_" + key + "_WITH_" + cipher.javaName())))
          .toList();

  private static final Set<String> EVERY_SUITE = Set.of("DEFAULT", "HIGH", "ALL");

  /// OpenSSL's names for groups that hold none of [#SUITES].
  private static final Pattern WEAK_GROUP =
      Pattern.compile("MEDIUM|LOW|EXP|EXPORT|[ae]?NULL|MD5|RC4|3?DES|PSK|SRP|DSS|k?RSA|SHA1?|ADH");

  private TlsChoices() {}

  static List<String> protocols(String setting) {
    List<String> named = words(setting).toList();
    for (String word : named) {
      if (PROTOCOLS.stream().noneMatch(word::equalsIgnoreCase)
          && !OLD_PROTOCOL.matcher(word).matches()) {
        throw new SettingException("tls-protocols takes TLSv1.2 and TLSv1.3, not " + word);
      }
    }
    List<String> chosen =
        PROTOCOLS.stream()
            .filter(known -> named.isEmpty() || named.stream().anyMatch(known::equalsIgnoreCase))
            .toList();
    if (chosen.isEmpty()) {
      throw new SettingException("tls-protocols must include TLSv1.2 or TLSv1.3");
    }
    return chosen;
  }

  /// Java's names for the suites of every version. As in OpenSSL, unknown suites are passed over.
  static List<String> suites(String setting) {
    var chosen = new LinkedHashSet<Suite>();
    var banned = new HashSet<Suite>();
    for (String word : words(setting.isEmpty() ? "DEFAULT" : setting).toList()) {
      boolean bans = word.startsWith("!");
      String name = bans ? word.substring(1) : word;
      if (!EVERY_SUITE.contains(name)
          && !WEAK_GROUP.matcher(name).matches()
          && !name.matches("\\w+(-\\w+)+")) {
        throw new SettingException("tls-ciphers cannot take " + word + ". List the suites by name");
      }
      SUITES.stream()
          .filter(suite -> EVERY_SUITE.contains(name) || suite.name().equals(name))
          .forEach(bans ? banned::add : chosen::add);
    }
    chosen.removeAll(banned);
    if (chosen.isEmpty()) {
      throw new SettingException(
          "tls-ciphers leaves none of " + SUITES.stream().map(Suite::name).toList());
    }
    return Stream.concat(MODERN_SUITES.stream(), chosen.stream().map(Suite::javaName)).toList();
  }

  private static Stream<String> words(String setting) {
    return Stream.of(setting.split("[ :,]")).filter(word -> !word.isEmpty());
  }
}
