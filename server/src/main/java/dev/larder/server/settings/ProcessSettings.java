package dev.larder.server.settings;

/// The volatile fields may change while the server runs.
public final class ProcessSettings {
  /// Empty for none.
  public String pidFile = "";

  public boolean daemonize;
  public String supervisor = "no";

  /// Empty for none.
  public String logFile = "";

  public volatile LogLevel logLevel = LogLevel.NOTICE;
  public volatile boolean hideUserData;
}
