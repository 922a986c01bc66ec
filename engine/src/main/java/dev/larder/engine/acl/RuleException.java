package dev.larder.engine.acl;

import static java.util.Objects.requireNonNull;

/// Why rules cannot be applied, in Redis's words.
public final class RuleException extends RuntimeException {
  private final String rule;

  RuleException(String reason) {
    this("", reason);
  }

  private RuleException(String rule, String reason) {
    super(reason, null, false, false);
    this.rule = rule;
  }

  static RuleException syntax() {
    return new RuleException("Syntax error");
  }

  RuleException in(String faultyRule) {
    return new RuleException(faultyRule, reason());
  }

  /// The rule at fault, which may be or be part of a password; empty if no one rule is.
  public String rule() {
    return rule;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
