package dev.larder.server.cluster.map;

import dev.larder.engine.keyspace.Slots;
import dev.larder.server.settings.HostAndPort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Which shard has each slot, and which nodes each shard has.
///
/// @param cluster tells this cluster from others; empty before there is one
/// @param epoch counts every change
/// @param moves those still to be made, in their order. The first is under way.
/// @param attempt the epoch at which the first move last began
/// @param problem why the last moves were given up, or empty
public record SlotMap(
    String cluster,
    long epoch,
    List<Shard> shards,
    List<Move> moves,
    long attempt,
    String problem) {
  public static final SlotMap NONE = new SlotMap("", 0, List.of(), List.of(), 0, "");

  private static final int FORMAT = 1;

  /// A server.
  ///
  /// @param address where the sentinels and other nodes reach it
  /// @param down whether it has been silent for `down-after-milliseconds`
  public record Node(Identity identity, HostAndPort address, boolean down) {
    public String id() {
      return identity.id();
    }

    public boolean hasTwoPorts() {
      return identity.port() != 0 && identity.tlsPort() != 0;
    }

    /// Where clients reach it, with TLS or without.
    public HostAndPort announced(boolean tls) {
      int port = tls && identity.tlsPort() != 0 ? identity.tlsPort() : identity.port();
      return new HostAndPort(
          identity.host().isEmpty() ? address.host() : identity.host(),
          port == 0 ? address.port() : port);
    }
  }

  /// Servers that have the same keys.
  ///
  /// @param nodes the primary, and then its replicas
  public record Shard(String name, SlotSet slots, List<Node> nodes) {
    public Node primary() {
      return nodes.getFirst();
    }

    public List<Node> replicas() {
      return nodes.subList(1, nodes.size());
    }

    public Shard withSlots(SlotSet others) {
      return new Shard(name, others, nodes);
    }
  }

  /// Slots that are to go from one shard to another.
  public record Move(String source, String target, SlotSet slots) {}

  /// Reads what [#spelled] gives.
  ///
  /// @throws IllegalArgumentException that says what is wrong
  public static SlotMap parse(String text) {
    var lines = new ArrayDeque<>(text.lines().map(Line::new).toList());
    Line head = take(lines, "slot-map");
    int format = head.integer();
    if (format != FORMAT) {
      throw new IllegalArgumentException(
          "it has format " + format + ", which needs a newer Larder");
    }
    var shards = new ArrayList<Shard>();
    for (int left = head.integer(); left > 0; left--) {
      shards.add(readShard(lines));
    }
    var moves = new ArrayList<Move>();
    for (int left = head.integer(); left > 0; left--) {
      Line line = take(lines, "move");
      moves.add(new Move(line.word(), line.word(), line.slots()));
    }
    var map =
        new SlotMap(
            head.word(),
            head.number(),
            List.copyOf(shards),
            List.copyOf(moves),
            head.number(),
            head.word());
    map.check();
    return map;
  }

  public String spelled() {
    var lines = new ArrayList<String>();
    lines.add(
        Line.spell(
            "slot-map", FORMAT, shards.size(), moves.size(), cluster, epoch, attempt, problem));
    for (Shard shard : shards) {
      lines.add(Line.spell("shard", shard.nodes.size(), shard.name, shard.slots));
      for (Node node : shard.nodes) {
        lines.add(
            "node "
                + node.identity.spelled()
                + " "
                + Line.spell(node.address.host(), node.address.port(), node.down ? "down" : "up"));
      }
    }
    moves.forEach(move -> lines.add(Line.spell("move", move.source, move.target, move.slots)));
    return String.join("\n", lines) + "\n";
  }

  public Stream<Node> nodes() {
    return shards.stream().flatMap(shard -> shard.nodes.stream());
  }

  public Optional<Shard> find(String name) {
    return shards.stream().filter(shard -> shard.name.equals(name)).findFirst();
  }

  public Shard shard(String name) {
    return find(name)
        .orElseThrow(() -> new IllegalArgumentException("The cluster has no shard named " + name));
  }

  public Optional<Shard> shardOf(String nodeId) {
    return shards.stream()
        .filter(shard -> shard.nodes.stream().anyMatch(node -> node.id().equals(nodeId)))
        .findFirst();
  }

  /// The move that is under way.
  public Optional<Move> move() {
    return moves.stream().findFirst();
  }

  /// The next map, in which any move goes on.
  public SlotMap withShards(List<Shard> others) {
    return new SlotMap(cluster, epoch + 1, others, moves, attempt, problem);
  }

  /// The next map, in which the first of these moves begins.
  public SlotMap beginning(List<Shard> others, List<Move> planned) {
    return new SlotMap(cluster, epoch + 1, others, planned, epoch + 1, "");
  }

  /// The next map, which has no moves.
  public SlotMap abandoning(String reason) {
    return new SlotMap(cluster, epoch + 1, shards, List.of(), epoch + 1, reason);
  }

  private static Shard readShard(Deque<Line> lines) {
    Line head = take(lines, "shard");
    var nodes = new ArrayList<Node>();
    for (int left = Math.max(1, head.integer()); left > 0; left--) {
      Line line = take(lines, "node");
      nodes.add(
          new Node(
              Identity.read(line),
              new HostAndPort(line.word(), line.integer()),
              line.word().equals("down")));
    }
    return new Shard(head.word(), head.slots(), List.copyOf(nodes));
  }

  private static Line take(Deque<Line> lines, String kind) {
    if (lines.isEmpty() || !lines.element().word().equals(kind)) {
      throw new IllegalArgumentException("a line that starts with " + kind + " is missing");
    }
    return lines.pop();
  }

  private void check() {
    SlotSet owned = shards.stream().map(Shard::slots).reduce(SlotSet.NONE, SlotSet::plus);
    int claims = shards.stream().mapToInt(shard -> shard.slots.size()).sum();
    if (!shards.isEmpty() && (claims != Slots.COUNT || !owned.equals(SlotSet.ALL))) {
      throw new IllegalArgumentException("not every slot has exactly one shard");
    }
    for (Move move : moves) {
      if (shard(move.source).equals(shard(move.target))
          || !move.slots.minus(shard(move.source).slots).isEmpty()) {
        throw new IllegalArgumentException("a move takes slots that its source cannot give");
      }
    }
  }
}
