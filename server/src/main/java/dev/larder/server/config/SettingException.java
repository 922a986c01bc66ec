package dev.larder.server.config;

import static java.util.Objects.requireNonNull;

/// Why a setting cannot take a value.
public final class SettingException extends RuntimeException {
  private final String advice;

  /// @param reason in Redis's words, where Redis has the same error
  /// @param advice a sentence for errors at the start, which need not match Redis's; or empty
  public SettingException(String reason, String advice) {
    super(reason);
    this.advice = advice;
  }

  public SettingException(String reason) {
    this(reason, "");
  }

  String reason() {
    return requireNonNull(getMessage());
  }

  public String explanation() {
    return (reason() + (reason().endsWith(".") ? " " : ". ") + advice).strip();
  }
}
