package dev.larder.engine.memory;

import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Compactor;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.RespWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// `MEMORY` and its subcommands.
public final class MemoryCommands {
  private static final KeyArg KEY = Arg.key("key", RO);
  private static final LongArg SAMPLES =
      Arg.integer("count").between(0, Long.MAX_VALUE, "syntax error");

  /// Less than this is not worth a remark.
  private static final long NOTABLE_BYTES = 32 << 20;

  /// The names under which `MEMORY STATS` repeats fields of `INFO`.
  private static final List<Map.Entry<String, String>> FROM_INFO =
      List.of(
          Map.entry("peak.allocated", "used_memory_peak"),
          Map.entry("total.allocated", "used_memory"),
          Map.entry("replication.backlog", "mem_replication_backlog"),
          Map.entry("clients.slaves", "mem_clients_slaves"),
          Map.entry("clients.normal", "mem_clients_normal"),
          Map.entry("aof.buffer", "mem_aof_buffer"),
          Map.entry("allocator.allocated", "allocator_allocated"),
          Map.entry("allocator.active", "allocator_active"),
          Map.entry("allocator.resident", "allocator_resident"),
          Map.entry("allocator-fragmentation.bytes", "allocator_frag_bytes"),
          Map.entry("fragmentation.bytes", "mem_fragmentation_bytes"));

  private final Info info;
  private final Compactor compactor;

  public MemoryCommands(Info info, Compactor compactor) {
    this.info = info;
    this.compactor = compactor;
  }

  public List<Command> all() {
    return List.of(
        Command.named("MEMORY")
            .since("4.0.0")
            .complexity("Depends on the subcommand")
            .summary("Reports on memory, and gives some back.")
            .subcommands(
                subcommand("DOCTOR")
                    .complexity("O(clients)")
                    .summary("Says in words where memory goes to waste.")
                    .handler(this::doctor),
                subcommand("PURGE")
                    .complexity("O(free pages)")
                    .summary(
                        "Returns free pages to the system now, and starts to close the gaps in the"
                            + " others.")
                    .handler(this::purge),
                subcommand("STATS")
                    .complexity("O(segments of the indexes)")
                    .summary("Gives figures on the use of memory.")
                    .handler(this::stats),
                subcommand("USAGE")
                    .args(KEY, optional(after("SAMPLES", SAMPLES)))
                    .flags(READ_ONLY)
                    .complexity("O(blocks of the value)")
                    .summary(
                        "Gives the bytes that a key and its value take, without the index. SAMPLES"
                            + " has no effect.")
                    .handler(MemoryCommands::usage))
            .container());
  }

  private static CommandBuilder subcommand(String word) {
    return Command.named("MEMORY " + word).since("4.0.0");
  }

  private void doctor(Call call) {
    Fields memory = info.read(InfoSection.MEMORY);
    long notable = Math.max(NOTABLE_BYTES, call.keyspace().allocator().usedBytes() / 4);
    var report = new StringBuilder();
    memory.number("allocator_frag_bytes").stream()
        .filter(bytes -> bytes > notable)
        .forEach(
            bytes ->
                report
                    .append(Fields.human(bytes))
                    .append(
                        " lie in gaps between entries. Compaction closes them, and MEMORY PURGE"
                            + " starts it now.\n"));
    memory.number("mem_clients_normal").stream()
        .filter(bytes -> bytes > notable)
        .forEach(
            bytes ->
                report
                    .append(Fields.human(bytes))
                    .append(
                        " wait in clients' buffers. CLIENT LIST shows whose, and maxmemory-clients"
                            + " bounds them.\n"));
    call.reply()
        .verbatim(
            report.isEmpty()
                ? "Little memory is lost to gaps or to clients' buffers.\n"
                : report.toString());
  }

  private void purge(Call call) {
    compactor.purge();
    call.reply().ok();
  }

  private void stats(Call call) {
    Fields memory = info.read(InfoSection.MEMORY);
    var counts = new LinkedHashMap<String, Long>();
    FROM_INFO.forEach(
        names ->
            memory.number(names.getValue()).ifPresent(value -> counts.put(names.getKey(), value)));
    Keyspace keyspace = call.keyspace();
    long used = keyspace.allocator().usedBytes();
    long overhead =
        keyspace.databases().stream()
            .mapToLong(database -> database.walker().overheadBytes())
            .sum();
    counts.put("overhead.total", overhead);
    counts.put("keys.count", keyspace.size());
    counts.put("keys.bytes-per-key", keyspace.size() == 0 ? 0 : used / keyspace.size());
    counts.put("dataset.bytes", used - overhead);

    var ratios = new LinkedHashMap<String, Double>();
    ratios.put("dataset.percentage", 100.0 * (used - overhead) / used);
    ratios.put("peak.percentage", 100.0 * used / memory.number("used_memory_peak").orElseThrow());
    ratios.put("allocator-fragmentation.ratio", (double) keyspace.allocator().activeBytes() / used);
    memory
        .number("used_memory_rss")
        .ifPresent(resident -> ratios.put("fragmentation", (double) resident / used));

    RespWriter reply = call.reply();
    reply.map(counts.size() + ratios.size());
    counts.forEach(
        (name, count) -> {
          reply.bulk(name);
          reply.integer(count);
        });
    ratios.forEach(
        (name, ratio) -> {
          reply.bulk(name);
          reply.floating(ratio);
        });
  }

  private static void usage(Call call) {
    call.checkOptions();
    long entry = call.database().peek(call.get(KEY));
    if (entry == Entry.ABSENT) {
      call.reply().nil();
    } else {
      call.reply().integer(call.keyspace().bytesOf(entry));
    }
  }
}
