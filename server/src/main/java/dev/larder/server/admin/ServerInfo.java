package dev.larder.server.admin;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.info.Rate;
import dev.larder.server.config.ByteText;
import dev.larder.server.net.Network;
import dev.larder.server.net.NetworkStats;
import dev.larder.server.settings.Settings;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The fields of `INFO` about the process and its sockets.
public final class ServerInfo {
  private static final int RUN_ID_BYTES = 20;

  private final Settings settings;
  private final Network network;
  private final Sessions sessions;
  private final String runId;
  private final OptionalLong machineBytes = ProcessFigures.machineBytes();
  private final Recent<OptionalLong> residentBytes = new Recent<>(ProcessFigures::residentBytes);
  private final Recent<Optional<ProcessFigures.CpuSeconds>> cpuSeconds =
      new Recent<>(ProcessFigures::cpuSeconds);

  public ServerInfo(Settings settings, Network network, Sessions sessions, RandomGenerator random) {
    this.settings = settings;
    this.network = network;
    this.sessions = sessions;
    var id = new byte[RUN_ID_BYTES];
    random.nextBytes(id);
    runId = HexFormat.of().formatHex(id);
  }

  public void addTo(Info info) {
    Rate input = info.rateOf(network.stats()::bytesIn);
    Rate output = info.rateOf(network.stats()::bytesOut);
    info.add(InfoSection.SERVER, this::server);
    info.add(InfoSection.CLIENTS, fields -> fields.put("maxclients", settings.server().maxClients));
    info.add(InfoSection.MEMORY, this::memory);
    info.add(InfoSection.STATS, fields -> traffic(fields, input, output));
    info.add(InfoSection.CPU, this::cpu);
  }

  private void server(Fields fields) {
    fields.put(
        "os",
        Stream.of("os.name", "os.version", "os.arch")
            .map(System::getProperty)
            .collect(Collectors.joining(" ")));
    fields.put("arch_bits", Long.SIZE);
    fields.put("multiplexing_api", network.transport().name().toLowerCase(Locale.ROOT));
    fields.put("process_id", ProcessHandle.current().pid());
    fields.put("run_id", runId);
    fields.put("tcp_port", settings.server().port);
    fields.put(
        "config_file",
        ByteText.encode(settings.configuration().file().map(Path::toString).orElse("")));
    fields.put("io_threads_active", settings.server().ioThreads > 1);
    fields.put("java_version", Runtime.version().toString());
  }

  private void memory(Fields fields) {
    long used = fields.number("used_memory").orElseThrow();
    residentBytes
        .get()
        .ifPresent(
            resident -> {
              fields.putBytes("used_memory_rss", resident);
              fields.putFraction("mem_fragmentation_ratio", (double) resident / used);
              fields.put("mem_fragmentation_bytes", resident - used);
            });
    machineBytes.ifPresent(bytes -> fields.putBytes("total_system_memory", bytes));
    long buffered = 0;
    for (Session session : sessions.all()) {
      if (session.feed == null) {
        buffered += session.link.inputBytes() + session.link.outputBytes();
      }
    }
    fields.put("mem_clients_normal", buffered);
    Runtime jvm = Runtime.getRuntime();
    fields.put("java_heap_used", jvm.totalMemory() - jvm.freeMemory());
    fields.put("java_heap_committed", jvm.totalMemory());
  }

  private void traffic(Fields fields, Rate input, Rate output) {
    NetworkStats stats = network.stats();
    fields.put("total_connections_received", stats.accepted());
    fields.put("total_net_input_bytes", stats.bytesIn());
    fields.put("total_net_output_bytes", stats.bytesOut());
    fields.putFraction("instantaneous_input_kbps", input.perSecond() / 1024);
    fields.putFraction("instantaneous_output_kbps", output.perSecond() / 1024);
    fields.put("rejected_connections", stats.rejected());
    fields.put("evicted_clients", stats.droppedForBudget());
    fields.put("client_query_buffer_limit_disconnections", stats.droppedForInput());
    fields.put("client_output_buffer_limit_disconnections", stats.droppedForOutput());
  }

  private void cpu(Fields fields) {
    fields.put("engine_lock_held_usec", network.lock().heldNanos() / 1000);
    cpuSeconds
        .get()
        .ifPresent(
            seconds -> {
              fields.put("used_cpu_sys", Fields.decimal(seconds.system(), 6));
              fields.put("used_cpu_user", Fields.decimal(seconds.user(), 6));
            });
  }
}
