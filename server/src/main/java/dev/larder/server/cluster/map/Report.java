package dev.larder.server.cluster.map;

/// A node's answer to `CLUSTER REPORT`.
///
/// @param cluster that of its map, if it is on that; or else empty
/// @param strays how many of its keys it has yet to remove, since their slots are elsewhere
public record Report(
    Identity identity,
    boolean primary,
    String cluster,
    long epoch,
    long keys,
    long strays,
    Transfer transfer) {
  /// How far one end of a move has come.
  public enum Stage {
    COPYING,
    READY,
    FAILED
  }

  /// A node's part in a move.
  ///
  /// @param attempt as [SlotMap#attempt]
  /// @param share of the keys that the source has sent, from 0 to 100
  public record Transfer(long attempt, Stage stage, int share, String problem) {
    public static final Transfer NONE = new Transfer(0, Stage.COPYING, 0, "");
  }

  public static Report parse(String text) {
    var line = new Line(text);
    return new Report(
        Identity.read(line),
        line.word().equals("primary"),
        line.word(),
        line.number(),
        line.number(),
        line.number(),
        new Transfer(line.number(), Stage.valueOf(line.word()), line.integer(), line.word()));
  }

  /// Whether an answer to `CLUSTER INFO` is from a node that serves, and knows of so many or more.
  public static boolean isServing(String info, int nodes) {
    return info.contains("cluster_state:ok")
        && Integer.parseInt(info.replaceFirst("(?s).*known_nodes:(\\d+).*", "$1")) >= nodes;
  }

  /// Keys that it has would be removed, or would mix with the cluster's.
  ///
  /// @throws IllegalArgumentException if it is in a cluster, or holds data
  public void requireFreeToJoin(String address) {
    if (!cluster.isEmpty() || keys > 0) {
      throw new IllegalArgumentException(
          address
              + (cluster.isEmpty()
                  ? " holds data or is loading, and only an empty server can join"
                  : " is in a cluster already"));
    }
  }

  public String spelled() {
    return identity.spelled()
        + " "
        + Line.spell(
            primary ? "primary" : "replica",
            cluster,
            epoch,
            keys,
            strays,
            transfer.attempt,
            transfer.stage,
            transfer.share,
            transfer.problem);
  }
}
