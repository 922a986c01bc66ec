package dev.larder.sentinel.file;

import dev.larder.sentinel.raft.Peer;
import dev.larder.sentinel.raft.Seat;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.config.Directive;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.Spelling;
import dev.larder.server.config.Types;
import dev.larder.server.security.Credentials;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// A sentinel's own settings.
public final class SentinelFile {
  /// What Redis's Sentinel writes of its state, and settings for its links to other sentinels. Raft
  /// has taken the place of both. Host names are always resolved, and announced as they were given.
  private static final Set<String> SUPERSEDED =
      Set.of(
          "myid",
          "current-epoch",
          "config-epoch",
          "leader-epoch",
          "known-sentinel",
          "sentinel-user",
          "sentinel-pass",
          "resolve-hostnames",
          "announce-hostnames",
          "deny-scripts-reconfig");

  private static final Set<String> OWN =
      Set.of(
          "monitor",
          "peers",
          "announce-ip",
          "announce-port",
          "known-replica",
          "known-slave",
          Monitor.NOTIFY,
          Monitor.RECONFIGURE);

  private final Map<String, Monitor> monitors = new LinkedHashMap<>();
  private List<Peer> peers = List.of();
  private String announcedHost = "";
  private int announcedPort;

  /// Lines may come in any order.
  ///
  /// @throws IllegalArgumentException that names the line at fault
  public SentinelFile(List<Directive> directives) {
    List<Directive> lines = directives.stream().filter(SentinelFile::isOwn).toList();
    lines.stream().filter(line -> optionOf(line).equals("monitor")).forEach(this::read);
    lines.stream().filter(line -> !optionOf(line).equals("monitor")).forEach(this::read);
  }

  public static boolean isOwn(Directive directive) {
    return directive.name().equalsIgnoreCase("sentinel");
  }

  public Collection<Monitor> monitors() {
    return monitors.values();
  }

  public Optional<Monitor> monitor(String name) {
    return Optional.ofNullable(monitors.get(name));
  }

  /// Finds this sentinel among the peers. Without any, it is a group of one.
  ///
  /// @throws SettingException if it is not there, or its Raft port would be open to strangers
  public Seat seat(ServerSettings server, Optional<Credentials> tls) throws IOException {
    int port = server.port == 0 ? server.tls.port : server.port;
    Path folder = server.dir.resolve("sentinel-" + port);
    if (peers.isEmpty()) {
      InetAddress loopback = InetAddress.getLoopbackAddress();
      Peer alone = Peer.at(new Address(loopback.getHostAddress(), port));
      return new Seat(alone, loopback, List.of(alone), folder, tls);
    }
    Peer self = findSelf(server);
    String bound =
        server.bind.getFirst().replaceFirst("^-", "").replace("::*", "::").replace("*", "0.0.0.0");
    // An announced address may be that of a router in front of this machine.
    boolean isOwnAddress =
        announcedHost.isEmpty()
            || server.bind.contains(announcedHost)
            || (bound.matches("[0.:]+") && isLocal(announcedHost));
    return new Seat(
        self,
        InetAddress.getByName(isOwnAddress ? self.address().host() : bound),
        peers,
        folder,
        tls);
  }

  private Peer findSelf(ServerSettings server) {
    List<Integer> ports =
        announcedPort == 0 ? List.of(server.port, server.tls.port) : List.of(announcedPort);
    List<Peer> found =
        peers.stream()
            .filter(peer -> ports.contains(peer.address().port()))
            .filter(
                peer ->
                    announcedHost.isEmpty()
                        ? isLocal(peer.address().host())
                        : announcedHost.equals(peer.address().host()))
            .toList();
    if (found.size() > 1) {
      found = found.stream().filter(peer -> server.bind.contains(peer.address().host())).toList();
    }
    if (found.size() != 1) {
      throw new SettingException(
          "'sentinel peers' must name this sentinel once, by its port and an address of this"
              + " machine. If others know it by another address, give that in 'sentinel"
              + " announce-ip' and 'sentinel announce-port'");
    }
    return found.getFirst();
  }

  private static boolean isLocal(String host) {
    try {
      InetAddress address = InetAddress.getByName(host);
      return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    } catch (UnknownHostException | SocketException e) {
      return false;
    }
  }

  private static String optionOf(Directive line) {
    return line.values().isEmpty() ? "" : line.values().getFirst().toLowerCase(Locale.ROOT);
  }

  private void read(Directive line) {
    String option = optionOf(line);
    try {
      read(option, line.values().stream().skip(1).toList());
    } catch (SettingException e) {
      throw line.error("'sentinel " + option + "': " + e.explanation());
    }
  }

  private void read(String option, List<String> words) {
    switch (option) {
      case "monitor" -> monitor(expect(words, "NAME HOST PORT QUORUM"));
      case "peers" -> peers = readPeers(words);
      case "announce-ip" -> announcedHost = expect(words, "HOST").getFirst();
      case "announce-port" -> announcedPort = Types.PORT.parse(expect(words, "PORT").getFirst());
      case "known-replica", "known-slave" ->
          named(expect(words, "NAME HOST PORT"))
              .replicas()
              .add(Address.of(words.get(1), words.get(2)));
      case Monitor.NOTIFY, Monitor.RECONFIGURE ->
          named(expect(words, "NAME PATH"))
              .scripts()
              .put(option, Path.of(Types.PATH.parse(words.get(1))));
      case String _ when Options.names().contains(option) -> {
        Monitor before =
            named(expect(words, Options.wordsOf(option) == 1 ? "NAME VALUE" : "NAME OLD NEW"));
        Options options = before.options().with(option, words.subList(1, words.size()));
        monitors.put(
            before.name(),
            new Monitor(
                before.name(), before.primary(), options, before.replicas(), before.scripts()));
      }
      case String _ when SUPERSEDED.contains(option) -> {}
      default -> {
        List<String> known =
            Stream.of(OWN, Options.names(), SUPERSEDED).flatMap(Set::stream).sorted().toList();
        throw new SettingException("there is no such option", Spelling.suggest(option, known));
      }
    }
  }

  private void monitor(List<String> words) {
    String name = Shard.checkName(words.getFirst());
    Address primary = Address.of(words.get(1), words.get(2));
    if (monitors.values().stream()
        .anyMatch(other -> other.name().equals(name) || other.primary().equals(primary))) {
      throw new SettingException("another line monitors the same name or address");
    }
    Options options = Options.NONE.with(Options.QUORUM, words.subList(3, 4));
    monitors.put(name, new Monitor(name, primary, options, new ArrayList<>(), new HashMap<>()));
  }

  private static List<Peer> readPeers(List<String> words) {
    List<Peer> read = words.stream().map(Peer::parse).toList();
    if (read.isEmpty() || read.stream().map(Peer::address).distinct().count() < read.size()) {
      throw new SettingException("it takes each member's HOST:PORT once");
    }
    return read;
  }

  private Monitor named(List<String> words) {
    return monitor(words.getFirst())
        .orElseThrow(
            () ->
                new SettingException(
                    "no 'sentinel monitor' line has the name '" + words.getFirst() + "'",
                    Spelling.suggest(words.getFirst(), monitors.keySet())));
  }

  private static List<String> expect(List<String> words, String syntax) {
    if (words.size() != syntax.split(" ", -1).length) {
      boolean commented = words.stream().anyMatch(word -> word.startsWith("#"));
      throw new SettingException(
          "it takes " + syntax, commented ? "A comment must stand on a line of its own." : "");
    }
    return words;
  }
}
