package dev.larder.server.replication;

import dev.larder.engine.info.Fields;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.server.settings.ReplicationSettings;
import java.util.List;

/// What `INFO` says of replication.
record ReplicationInfo(
    ReplicationSettings settings,
    Downstream downstream,
    Upstream upstream,
    Acknowledgements acknowledgements,
    Failover failover) {
  void addTo(Info info) {
    info.add(InfoSection.REPLICATION, this::describe);
    info.add(InfoSection.STATS, downstream::describeStatistics);
    info.add(InfoSection.STATS, upstream::describeStatistics);
    info.add(InfoSection.MEMORY, this::describeMemory);
  }

  private void describe(Fields fields) {
    // Tools rely on Redis's order.
    fields.clear();
    fields.put("role", downstream.isLeading() ? "master" : "slave");
    if (!downstream.isLeading()) {
      upstream.describe(fields);
    }
    List<Replica> replicas = downstream.replicas();
    fields.put("connected_slaves", replicas.size());
    if (acknowledgements.neededToWrite() > 0) {
      fields.put("min_slaves_good_slaves", acknowledgements.goodReplicas());
    }
    for (int i = 0; i < replicas.size(); i++) {
      Replica replica = replicas.get(i);
      fields.put(
          "slave" + i,
          "ip=%s,port=%s,state=%s,offset=%s,lag=%s"
              .formatted(
                  replica.host,
                  replica.port,
                  replica.state.label,
                  Math.max(0, replica.acknowledged),
                  replica.isOnline() ? replica.heardAt.secondsAgo() : 0));
    }
    fields.put("master_failover_state", failover.label());
    downstream.history.describe(fields);
    fields.put("min_replicas_to_ack", settings.leastToAcknowledge);
  }

  private void describeMemory(Fields fields) {
    History history = downstream.history;
    long heldBytes = history.isRecorded() ? history.backlog().heldBytes() : 0;
    long backlogBytes = Math.min(heldBytes, settings.backlogBytes);
    fields.put("mem_replication_backlog", backlogBytes);
    fields.put("mem_clients_slaves", heldBytes - backlogBytes);
    fields.put("mem_total_replication_buffers", heldBytes);
  }
}
