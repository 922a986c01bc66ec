package dev.larder.server.settings;

import java.lang.System.Logger.Level;

/// Redis's levels, each with the least of Java's that it lets through.
public enum LogLevel {
  DEBUG(Level.TRACE),
  VERBOSE(Level.DEBUG),
  NOTICE(Level.INFO),
  WARNING(Level.WARNING),
  NOTHING(Level.OFF);

  private final Level least;

  LogLevel(Level least) {
    this.least = least;
  }

  public boolean admits(Level level) {
    return level.getSeverity() >= least.getSeverity();
  }
}
