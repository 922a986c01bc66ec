package dev.larder.bench.scenario;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/// The scenarios by name, in the order of a full run.
public final class Scenarios {
  private Scenarios() {}

  public static SequencedMap<String, Scenario> all() {
    var all = new LinkedHashMap<String, Scenario>();
    all.put("throughput", new Throughput());
    all.put("sizes", new Sizes());
    all.put("extremes", new Extremes());
    all.put("interfaces", new Interfaces());
    all.put("loops", new Loops());
    all.put("messaging", new Messaging());
    all.put("tls", new Encrypted());
    all.put("evicting", new Evicting());
    all.put("volatile", new FewDeadlines());
    all.put("hit-ratio", new HitRatio());
    all.put("sampling", new SamplingCost());
    all.put("doctor", new Diagnosis());
    all.put("estimates", new Estimates());
    all.put("churn", new Churn());
    all.put("footprint", new Footprint());
    all.put("maxmemory", new MemoryLimit());
    all.put("expiry", new Timeliness());
    all.put("stalls", new Stalls());
    all.put("start", new Start());
    all.put("snapshots", new Snapshotting());
    all.put("log", new Logging());
    all.put("failover", new Failovers());
    all.put("cluster", new Sharding());
    all.put("replication", new Replicating());
    all.put("scripts", new Scripts());
    all.put("redisson", new RedissonScripts());
    all.put("commands", new Commands());
    all.put("memory", new ElementMemory());
    all.put("accuracy", new Accuracy());
    all.put("huge", new HugeValues());
    all.put("soak", new Soak());
    return all;
  }
}
