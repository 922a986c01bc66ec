package dev.larder.sentinel.file;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Shard;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/// What a file says of one shard.
///
/// @param scripts by the names of their options. They stay with this member, so that no other can
///   make it run a program.
public record Monitor(
    String name,
    Address primary,
    Options options,
    List<Address> replicas,
    Map<String, Path> scripts) {
  public static final String NOTIFY = "notification-script";
  public static final String RECONFIGURE = "client-reconfig-script";

  /// What this adds to the ledger. Of a shard that is there, only options that were edited in the
  /// file count: its primary may have changed, and so may its options, by `SENTINEL SET`.
  public Optional<Shard> amend(Ledger ledger) {
    Shard known = ledger.find(name).orElse(null);
    if (known == null) {
      return Optional.of(
          Shard.at(name, UUID.randomUUID().toString(), primary, options)
              .edit(
                  draft -> {
                    draft.version = 1;
                    draft.filed = options;
                    draft.replicas.addAll(replicas);
                  }));
    }
    return known.filed().equals(options)
        ? Optional.empty()
        : Optional.of(
            known.edit(
                draft -> {
                  draft.options = known.options().withEdits(known.filed(), options);
                  draft.filed = options;
                }));
  }
}
