package dev.larder.sentinel.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.watch.Opinion;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.client.RaftClient;
import org.apache.ratis.client.RaftClientRpc;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.rpc.CallId;

/// Sends one request to one member, once. Ratis's own client would pick the member and retry, and
/// could spend seconds on a leader that has been replaced.
final class Courier implements AutoCloseable {
  static final RaftGroupId GROUP =
      RaftGroupId.valueOf(UUID.nameUUIDFromBytes("larder".getBytes(UTF_8)));
  private static final Gson JSON = new Gson();

  /// A member's answer to a poll.
  ///
  /// @param members empty until its group has formed
  record Greeting(Opinion opinion, List<Address> members) {
    Message toMessage() {
      return Message.valueOf(JSON.toJson(this));
    }
  }

  private final ClientId id = ClientId.randomId();
  private final Message sender;
  private final RaftClient client;
  private final Map<Address, Peer> known = new ConcurrentHashMap<>();

  Courier(Seat seat) {
    sender = Message.valueOf(seat.self().address().toString());
    client =
        RaftClient.newBuilder()
            .setClientId(id)
            .setRaftGroup(RaftGroup.valueOf(GROUP, seat.self().toRaft()))
            .setProperties(seat.properties())
            .setParameters(seat.parameters())
            .build();
  }

  Optional<Greeting> poll(Peer peer) {
    try {
      RaftClientReply reply =
          send(peer, request(peer, RaftClientRequest.staleReadRequestType(0), sender));
      return Optional.of(reply)
          .filter(RaftClientReply::isSuccess)
          .map(it -> JSON.fromJson(it.getMessage().getContent().toStringUtf8(), Greeting.class));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  RaftClientRequest write(Peer leader, String entry) {
    return request(leader, RaftClientRequest.writeRequestType(), Message.valueOf(entry));
  }

  RaftClientRequest reconfigure(Peer leader, List<Peer> from, List<Peer> to) {
    return new SetConfigurationRequest(
        id,
        leader.id(),
        GROUP,
        CallId.getAndIncrement(),
        SetConfigurationRequest.Arguments.newBuilder()
            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
            .setServersInCurrentConf(from.stream().map(Peer::toRaft).toList())
            .setServersInNewConf(to.stream().map(Peer::toRaft).toList())
            .build());
  }

  RaftClientReply send(Peer peer, RaftClientRequest request) throws IOException {
    RaftClientRpc rpc = client.getClientRpc();
    Peer before = known.put(peer.address(), peer);
    if (!peer.equals(before)) {
      rpc.addRaftPeers(peer.toRaft());
    }
    try {
      return rpc.sendRequest(request);
    } catch (IOException e) {
      // A new connection is tried at once, where gRPC would back off for up to two minutes.
      rpc.handleException(peer.id(), e, true);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  private RaftClientRequest request(Peer peer, RaftClientRequest.Type type, Message message) {
    return RaftClientRequest.newBuilder()
        .setClientId(id)
        .setServerId(peer.id())
        .setGroupId(GROUP)
        .setCallId(CallId.getAndIncrement())
        .setType(type)
        .setMessage(message)
        .build();
  }
}
