package dev.larder.engine.keyspace;

/// Who gets an effect.
public enum Audience {
  NOBODY(false, false),
  LOG(true, false),
  REPLICAS(false, true),
  ALL(true, true);

  final boolean log;
  final boolean replicas;

  Audience(boolean log, boolean replicas) {
    this.log = log;
    this.replicas = replicas;
  }
}
