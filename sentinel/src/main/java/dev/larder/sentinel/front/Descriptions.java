package dev.larder.sentinel.front;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Shard;
import dev.larder.sentinel.watch.Contact;
import dev.larder.sentinel.watch.Council;
import dev.larder.sentinel.watch.Report;
import dev.larder.sentinel.watch.ShardWatch;
import dev.larder.sentinel.watch.Sighting;
import dev.larder.store.Sha;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Primaries, replicas and sentinels, by the fields that Redis's Sentinel gives them.
record Descriptions(Council council, long now) {
  /// Forty hexadecimal digits, as clients expect.
  static String idOf(Address member) {
    return Sha.sha1(member.toString().getBytes(UTF_8));
  }

  Map<String, Object> primary(ShardWatch watch) {
    Shard shard = watch.shard();
    Options options = shard.options();
    Contact contact = watch.contact(shard.announced());
    String flags =
        flags(contact, "master")
            + (watch.isAgreedDown() ? ",o_down" : "")
            + (shard.phase() == Phase.SERVING ? "" : ",failover_in_progress");
    Map<String, Object> fields = server(shard.name(), contact, flags, options);
    fields.put("config-epoch", shard.epoch());
    fields.put("num-slaves", watch.listedReplicas().size());
    fields.put("num-other-sentinels", council.others().size());
    fields.put("quorum", options.quorum());
    fields.put("failover-timeout", options.failoverTimeoutMillis());
    fields.put("parallel-syncs", options.parallelSyncs());
    fields.put("num-promotable", shard.promotable().size());
    return fields;
  }

  List<Map<String, Object>> replicas(ShardWatch watch) {
    return watch.listedReplicas().stream()
        .map(watch::contact)
        .filter(contact -> contact.last().map(seen -> seen.report().announced()).orElse(true))
        .map(contact -> replica(contact, watch.shard()))
        .toList();
  }

  List<Map<String, Object>> sentinels(ShardWatch watch) {
    return council.others().stream().map(member -> sentinel(member, watch.shard())).toList();
  }

  private Map<String, Object> replica(Contact contact, Shard shard) {
    Optional<Report> report = contact.last().map(Sighting::report);
    Optional<Address> following = report.flatMap(Report::following);
    Map<String, Object> fields =
        server(contact.address().toString(), contact, flags(contact, "slave"), shard.options());
    fields.put(
        "master-link-status",
        report.filter(it -> it.link() == Report.Link.UP).isPresent() ? "ok" : "err");
    fields.put("master-host", following.map(Address::host).orElse("?"));
    fields.put("master-port", following.map(Address::port).orElse(0));
    fields.put("slave-priority", report.map(Report::priority).orElse(100));
    fields.put("slave-repl-offset", report.map(Report::offset).orElse(0L));
    fields.put("replica-announced", 1);
    return fields;
  }

  private Map<String, Object> sentinel(Address member, Shard shard) {
    long downAfter = shard.options().downAfterMillis();
    boolean answers = council.answers(member);
    String flags =
        answers
            ? "sentinel"
            : (council.silence(member) > downAfter ? "s_down," : "") + "sentinel,disconnected";
    Map<String, Object> fields = instance(idOf(member), member, idOf(member), flags);
    fields.put("last-ok-ping-reply", council.silence(member));
    fields.put("down-after-milliseconds", downAfter);
    return fields;
  }

  private Map<String, Object> server(String name, Contact contact, String flags, Options options) {
    Optional<Sighting> last = contact.last();
    Map<String, Object> fields =
        instance(
            name, contact.address(), last.map(seen -> seen.report().runId()).orElse(""), flags);
    long age = last.map(seen -> now - seen.heardAt()).orElse(contact.silence(now));
    fields.put("last-ping-sent", contact.silence(now));
    fields.put("last-ok-ping-reply", age);
    fields.put("down-after-milliseconds", options.downAfterMillis());
    fields.put("info-refresh", age);
    last.ifPresent(
        seen -> fields.put("role-reported", seen.report().isPrimary() ? "master" : "slave"));
    return fields;
  }

  private static Map<String, Object> instance(
      String name, Address address, String runId, String flags) {
    var fields = new LinkedHashMap<String, Object>();
    fields.put("name", name);
    fields.put("ip", address.host());
    fields.put("port", address.port());
    fields.put("runid", runId);
    fields.put("flags", flags);
    return fields;
  }

  private static String flags(Contact contact, String role) {
    return (contact.isDown() ? "s_down," : "")
        + role
        + (contact.isFailing() ? ",disconnected" : "");
  }
}
