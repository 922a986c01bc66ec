package dev.larder.engine.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Sha;
import java.security.MessageDigest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// A user's passwords, as SHA-256 digests in hexadecimal.
final class Passwords {
  private final Set<String> digests = new LinkedHashSet<>();
  private boolean anyWillDo;

  Passwords() {}

  Passwords(Passwords original) {
    digests.addAll(original.digests);
    anyWillDo = original.anyWillDo;
  }

  static String digest(String password) {
    return Sha.sha256(password.getBytes(ISO_8859_1));
  }

  void reset(boolean toAny) {
    digests.clear();
    anyWillDo = toAny;
  }

  void add(String digest) {
    digests.add(checked(digest));
    anyWillDo = false;
  }

  void remove(String digest) {
    if (!digests.remove(checked(digest))) {
      throw new RuleException("The password you are trying to remove from the user does not exist");
    }
  }

  boolean anyWillDo() {
    return anyWillDo;
  }

  List<String> digests() {
    return List.copyOf(digests);
  }

  /// Takes the same time wherever a digest differs, and whichever matches.
  boolean accept(String digest) {
    boolean found = anyWillDo;
    for (String known : digests) {
      found |= MessageDigest.isEqual(known.getBytes(ISO_8859_1), digest.getBytes(ISO_8859_1));
    }
    return found;
  }

  private static String checked(String digest) {
    if (!digest.matches("[0-9a-f]{64}")) {
      throw new RuleException(
          "The password hash must be exactly 64 characters and contain only lowercase hexadecimal"
              + " characters");
    }
    return digest;
  }
}
