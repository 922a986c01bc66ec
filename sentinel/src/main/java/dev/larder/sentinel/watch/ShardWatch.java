package dev.larder.sentinel.watch;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.supervision.Order;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Checks the servers of one shard and, on the leader, has a [Steward] act on what they say.
public final class ShardWatch {
  /// The leader checks this often for a moment after anything has happened.
  static final long HURRIED_MILLIS = 20;

  private static final long HURRY_MILLIS = 600;

  private final World world;
  private final Council council;
  private final Runnable afterProposal;
  private final Map<Address, Contact> contacts = new LinkedHashMap<>();
  private final Map<Address, String> complaints = new HashMap<>();
  private Shard shard;
  private @Nullable Steward steward;
  private List<Address> listed = List.of();
  private boolean agreedDown;
  private boolean proposing;
  private long stirredAt;

  ShardWatch(World world, Council council, Shard shard, Runnable afterProposal) {
    this.world = world;
    this.council = council;
    this.shard = shard;
    this.afterProposal = afterProposal;
    adopt(shard);
  }

  public Shard shard() {
    return shard;
  }

  public Contact contact(Address server) {
    return requireNonNull(contacts.get(server));
  }

  /// The replicas that clients are told of.
  public List<Address> listedReplicas() {
    return listed;
  }

  /// Whether a quorum finds the primary down, as far as this member knows.
  public boolean isAgreedDown() {
    return agreedDown;
  }

  /// Whether this member can reach a replica that could be promoted.
  public boolean hasCandidate(boolean forced) {
    Shard asked = shard.edit(draft -> draft.phase = forced ? Phase.FORCING : Phase.SWITCHING);
    return Field.ofReachable(asked, contacts.values()).successor().isPresent();
  }

  void update(Shard next) {
    if (next.version() != shard.version()) {
      Event.between(shard, next).forEach(world::announce);
      adopt(next);
    }
  }

  /// Lets the servers go. Each member tries once.
  void end(Shard last) {
    world.announce(Event.aboutPrimary("-monitor", shard));
    for (Contact contact : contacts.values()) {
      contact
          .last()
          .filter(seen -> seen.report().status().isPresent())
          .ifPresent(
              seen -> {
                var seal = new Order.Seal(shard.id(), last.version(), seen.report().runId());
                var release = new Instruction.Sealed(seal, new Order.Release());
                world.check(shard, seen.address(), List.of(release), _ -> {});
              });
    }
    contacts.clear();
  }

  void excuse(long millis) {
    contacts.values().forEach(contact -> contact.excuse(millis));
  }

  long period() {
    long usual = shard.options().millisBetweenChecks();
    boolean hurried = steward != null && world.now() - stirredAt < HURRY_MILLIS;
    return hurried ? Math.min(usual, HURRIED_MILLIS) : usual;
  }

  void step() {
    long now = world.now();
    judgeServers(now);
    listReplicas();
    Consensus consensus = council.consensus();
    if (!consensus.leading()) {
      steward = null;
    } else if (steward == null || steward.term() != consensus.term()) {
      steward = new Steward(world, council, contacts);
      stirredAt = now;
    }
    if (steward != null && !proposing) {
      steward.decide(shard, agreedDown).ifPresent(this::propose);
    }
    for (Contact contact : contacts.values()) {
      if (contact.isDue(shard, now, period())) {
        List<Instruction> instructions =
            steward == null ? List.of() : steward.instruct(shard, contact);
        contact.ask(shard, now);
        world.check(shard, contact.address(), instructions, answer -> hear(contact, answer));
      }
    }
  }

  private void adopt(Shard next) {
    shard = next;
    stirredAt = world.now();
    List<Address> servers = next.servers();
    contacts.keySet().retainAll(servers);
    complaints.keySet().retainAll(servers);
    servers.forEach(server -> contacts.computeIfAbsent(server, Contact::new));
  }

  private void propose(Shard next) {
    proposing = true;
    world.propose(
        next,
        () -> {
          proposing = false;
          afterProposal.run();
        });
  }

  private void hear(Contact contact, World.Answer answer) {
    if (!contacts.containsValue(contact)) {
      return;
    }
    Optional<String> before = contact.last().map(seen -> seen.report().runId());
    if (before.isPresent()
        && answer.report().filter(now -> !now.runId().equals(before.get())).isPresent()) {
      world.announce(Event.about("+reboot", shard, contact.address()));
    }
    contact.hear(answer, world.now());
    String complaint = answer.complaint();
    if (!complaint.equals(complaints.put(contact.address(), complaint)) && !complaint.isEmpty()) {
      world.warn(contact.address() + " of " + shard.name() + ": " + complaint);
    }
    step();
  }

  private void judgeServers(long now) {
    for (Contact contact : contacts.values()) {
      if (contact.judge(now, shard.options().downAfterMillis())) {
        world.announce(
            Event.about(contact.isDown() ? "+sdown" : "-sdown", shard, contact.address()));
        stirredAt = now;
      }
    }
    long votes = contact(shard.primary().address()).isDown() ? 1 + council.votesAgainst(shard) : 0;
    int quorum = shard.options().quorum();
    if (votes >= quorum && !agreedDown) {
      world.announce(Event.aboutPrimary("+odown", shard).adding("#quorum " + votes + "/" + quorum));
    } else if (votes < quorum && agreedDown && shard.phase() != Phase.PROMOTING) {
      world.announce(Event.aboutPrimary("-odown", shard));
    }
    agreedDown = votes >= quorum;
  }

  /// A healthy replica shows only once a failover could use it, so that whoever waits for it to
  /// show may then rely on it.
  private void listReplicas() {
    List<Address> now =
        shard.servers().stream()
            .filter(server -> !server.equals(shard.announced()))
            .filter(server -> listed.contains(server) || !isBeingEnrolled(server))
            .toList();
    now.stream()
        .filter(server -> !listed.contains(server))
        .forEach(server -> world.announce(Event.about("+slave", shard, server)));
    listed = now;
  }

  private boolean isBeingEnrolled(Address server) {
    Contact contact = contact(server);
    return shard.phase() == Phase.SERVING
        && shard.rosters().getFirst().memberAt(server).isEmpty()
        && !contact.isFailing()
        && !contact.isDown()
        && contact.last().map(seen -> seen.report().priority() > 0).orElse(true);
  }
}
