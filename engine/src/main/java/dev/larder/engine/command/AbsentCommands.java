package dev.larder.engine.command;

import java.util.List;
import java.util.Set;

/// The commands and categories that Redis 8 has and Larder may lack. Users' files may name them
/// without effect, while a misspelled `-flushal` is still an error.
public final class AbsentCommands {
  private static final Set<String> NAMES =
      Set.of(
          """
          @cms @json @search @tdigest @timeseries @topk
          asking bgrewriteaof cluster failover function|dump function|restore memory|malloc-stats
          migrate module|load module|loadex module|unload psync readonly readwrite replconf
          replicaof restore-asking role slaveof sync wait waitaof
          vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrem vsetattr vsim
          """
              .split("\\s+"));

  private static final List<String> FAMILIES =
      List.of("cluster|", "cms.", "ft.", "json.", "tdigest.", "topk.", "ts.");

  private AbsentCommands() {}

  /// Takes a name in lower case, as it follows a rule's sign.
  public static boolean include(String name) {
    return NAMES.contains(name)
        || (FAMILIES.stream().anyMatch(name::startsWith) && name.matches("[\\w.|-]+"));
  }
}
