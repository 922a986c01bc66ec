package dev.larder.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.fuzz.FuzzTarget;
import dev.larder.engine.fuzz.FuzzedEngine;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.util.List;
import java.util.stream.Stream;

/// A snapshot without its checksum. It is refused or loads, and what loads passes `larder check`.
public final class SnapshotFuzz implements FuzzTarget {
  private static final byte[] NO_CHECKSUM = new byte[Long.BYTES];

  private final FuzzedEngine larder = new FuzzedEngine();

  @Override
  public List<String> seeds() {
    List<String> small =
        List.of(
            "SET a 1 PX 5000",
            "SELECT 2",
            "SADD b x",
            "FUNCTION LOAD \"#!lua name=a\\nredis.register_function('f', function() end)\"");
    return Stream.of(small, Samples.commands(3), Samples.fieldDeadlines(), Samples.filters())
        .map(SnapshotFuzz::snapshotAfter)
        .toList();
  }

  @Override
  public boolean accepts(String input) {
    boolean passesCheck = loads(input, RdbLoader.Mode.CHECK);
    larder.reset();
    boolean loads = loads(input, RdbLoader.Mode.LIVE_KEYS);
    if (loads) {
      assertThat(passesCheck).as("passes the check").isTrue();
      larder.call("DEBUG", "DIGEST");
    }
    larder.reset();
    return loads;
  }

  @Override
  public void close() {
    larder.close();
  }

  private boolean loads(String input, RdbLoader.Mode mode) {
    try (var file = new NativeBuffer().append(input.getBytes(ISO_8859_1)).append(NO_CHECKSUM);
        var in = RdbInput.of(file.address(), file.bytes().length());
        var loader = larder.engine.rdb().newLoader(in, mode)) {
      while (loader.loadSome()) {}
      return true;
    } catch (RdbException | MemoryRefusedException e) {
      return false;
    }
  }

  private static String snapshotAfter(List<String> commands) {
    try (var source = new TestEngine()) {
      commands.forEach(source::run);
      byte[] file = MemorySnapshot.of(source);
      return new String(file, 0, file.length - NO_CHECKSUM.length, ISO_8859_1);
    }
  }
}
