package dev.larder.engine.command;

/// A group of commands for access control, in the order in which Redis lists them.
public enum AclCategory {
  KEYSPACE,
  READ,
  WRITE,
  STRING,
  ADMIN,
  FAST,
  SLOW,
  DANGEROUS,
  CONNECTION
}
