package dev.larder.sentinel.state;

import dev.larder.server.config.SettingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// A primary and its replicas.
///
/// @param id made anew whenever a name begins to be watched
/// @param version counts every change
/// @param epoch counts the primaries chosen
/// @param announced what clients are told, which becomes the primary once that has confirmed
/// @param rosters all that the primary may be going by, oldest first. It has settled on the first
///   at least, so an election must satisfy each.
/// @param filed the options as last read from a sentinel's file
public record Shard(
    String name,
    String id,
    long version,
    long epoch,
    Phase phase,
    Primary primary,
    Address announced,
    List<Address> replicas,
    List<Roster> rosters,
    Options options,
    Options filed) {

  /// The first version of a shard.
  public static Shard at(String name, String id, Address primary, Options options) {

    return new Shard(
        name,
        id,
        1,
        0,
        Phase.SERVING,
        Primary.unseen(primary),
        primary,
        List.of(),
        List.of(new Roster(1, 0, 0, List.of())),
        options,
        Options.NONE);
  }

  /// Events set a name among other words.
  public static String checkName(String name) {
    if (!name.matches("[!-~\\x80-\\xff]+")) {
      throw new SettingException(
          "A master's name cannot be empty, or hold spaces or control characters");
    }
    return name;
  }

  /// The next version.
  public Shard edit(Consumer<Draft> change) {
    var draft = new Draft(this);
    change.accept(draft);
    return draft.finish();
  }

  /// The first version, as it is stored in place of a shard that was removed.
  public Shard succeeding(Shard removed) {
    return edit(
        draft -> {
          draft.version = removed.version + 1;
          draft.epoch = removed.epoch;
          draft.filed = removed.filed;
        });
  }

  /// The primary, and then the replicas.
  public List<Address> servers() {
    return Stream.concat(Stream.of(primary.address()), replicas.stream()).toList();
  }

  public Roster roster() {
    return rosters.getLast();
  }

  /// The replicas that the primary is known to rely on.
  public List<Roster.Member> promotable() {
    return roster().members().stream().filter(rosters.getFirst().members()::contains).toList();
  }

  public boolean isWatched() {
    return phase != Phase.REMOVED;
  }

  /// A version in the making.
  public static final class Draft {
    private final Shard before;
    public long version;
    public long epoch;
    public Phase phase;
    public Primary primary;
    public Address announced;
    public final List<Address> replicas;
    public final List<Roster> rosters;
    public Options options;
    public Options filed;

    private Draft(Shard before) {
      this.before = before;
      version = before.version + 1;
      epoch = before.epoch;
      phase = before.phase;
      primary = before.primary;
      announced = before.announced;
      replicas = new ArrayList<>(before.replicas);
      rosters = new ArrayList<>(before.rosters);
      options = before.options;
      filed = before.filed;
    }

    private Shard finish() {
      List<Address> others =
          replicas.stream()
              .distinct()
              .filter(replica -> !replica.equals(primary.address()))
              .toList();
      return new Shard(
          before.name,
          before.id,
          version,
          epoch,
          phase,
          primary,
          announced,
          others,
          List.copyOf(rosters),
          options,
          filed);
    }
  }
}
