package dev.larder.engine.info;

import static java.util.Objects.requireNonNullElse;

/// The versions that the server reports.
public final class Versions {
  /// The version of Redis that Larder answers as. Clients decide by it which commands to send.
  public static final String REDIS = "8.0.2";

  /// From the jar's manifest, which classes in a folder lack.
  public static final String LARDER =
      requireNonNullElse(Versions.class.getPackage().getImplementationVersion(), "unreleased");

  private Versions() {}
}
