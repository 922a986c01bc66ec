package dev.larder.sentinel.raft;

import dev.larder.sentinel.state.Address;
import dev.larder.server.config.SettingException;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/// A member of the group, which is known by its address for clients.
public record Peer(Address address, int raftPort) {
  private static final int RAFT_PORT_OFFSET = 10_000;
  private static final int LAST_PORT = 0xFFFF;

  /// Reads `HOST:PORT` or `HOST:PORT@RAFTPORT`.
  ///
  /// @throws SettingException if it is neither
  public static Peer parse(String text) {
    String[] parts = text.split("@", 2);
    Address address = Address.parse(parts[0]);
    if (parts.length == 1 && address.port() + RAFT_PORT_OFFSET > LAST_PORT) {
      throw new SettingException("The port of " + text + " is too high. Add @RAFTPORT to it");
    }
    return parts.length == 1 ? at(address) : new Peer(address, Address.parsePort(parts[1]));
  }

  /// With the usual Raft port or, if there is none so high, any that is free.
  public static Peer at(Address address) {
    int port = address.port() + RAFT_PORT_OFFSET;
    return new Peer(address, port > LAST_PORT ? 0 : port);
  }

  static Peer of(RaftPeer peer) {
    String raftAddress = peer.getAddress();
    return new Peer(
        Address.parse(peer.getId().toString()),
        Integer.parseInt(raftAddress.substring(raftAddress.lastIndexOf(':') + 1)));
  }

  RaftPeerId id() {
    return RaftPeerId.valueOf(address.toString());
  }

  RaftPeer toRaft() {
    return RaftPeer.newBuilder()
        .setId(id())
        .setAddress(new Address(address.host(), raftPort).toString())
        .build();
  }

  @Override
  public String toString() {
    return address + "@" + raftPort;
  }
}
