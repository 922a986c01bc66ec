package dev.larder.server.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// What Linux tells of this process. Other systems give none of it.
final class ProcessFigures {
  /// `USER_HZ`, which is the same on every architecture that Java runs on.
  private static final double TICKS_PER_SECOND = 100;

  /// Counted from the first field after the program's name.
  private static final int USER_TICKS = 11;

  private static final int SYSTEM_TICKS = 12;

  record CpuSeconds(double user, double system) {}

  private ProcessFigures() {}

  static OptionalLong residentBytes() {
    return kilobyteField("/proc/self/status", "VmRSS:");
  }

  static OptionalLong machineBytes() {
    return kilobyteField("/proc/meminfo", "MemTotal:");
  }

  static Optional<CpuSeconds> cpuSeconds() {
    return read("/proc/self/stat")
        .map(line -> List.of(line.substring(line.lastIndexOf(')') + 2).split(" ")))
        .map(
            fields ->
                new CpuSeconds(
                    Long.parseLong(fields.get(USER_TICKS)) / TICKS_PER_SECOND,
                    Long.parseLong(fields.get(SYSTEM_TICKS)) / TICKS_PER_SECOND));
  }

  private static OptionalLong kilobyteField(String file, String label) {
    return read(file).stream()
        .flatMap(String::lines)
        .filter(line -> line.startsWith(label))
        .mapToLong(
            line -> Long.parseLong(line.substring(label.length()).replace("kB", "").strip()) << 10)
        .findFirst();
  }

  private static Optional<String> read(String file) {
    try {
      return Optional.of(Files.readString(Path.of(file), ISO_8859_1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
