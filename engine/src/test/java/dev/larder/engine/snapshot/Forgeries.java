package dev.larder.engine.snapshot;

import dev.larder.engine.rdb.Crc64;
import dev.larder.resp.Words;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// What it takes to forge payloads for `RESTORE k`, and to try the values that they make.
final class Forgeries {
  static final List<String> USES =
      List.of(
          "DEBUG DIGEST-VALUE k",
          "COPY k copy REPLACE",
          "RPOP k 3",
          "SADD k new",
          "ZADD k 2 new",
          "ZPOPMIN k 2",
          "HSET k a new",
          "XREVRANGE k + -",
          "XINFO STREAM k FULL",
          "XTRIM k MAXLEN 1",
          "BF.ADD k new",
          "CF.ADD k new");

  private Forgeries() {}

  static List<String> recordedPayloads() throws IOException {
    return Pattern.compile("RESTORE k 0 (\"[^\"]+\")")
        .matcher(Files.readString(Path.of("../engine/src/test/cases/dump.cases")))
        .results()
        .map(match -> Words.split(match.group(1)).orElseThrow().getFirst())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /// Gives a payload the right checksum.
  static String sealed(byte[] payload) {
    try (var buffer = new NativeBuffer()) {
      long summed = buffer.append(payload).size() - Long.BYTES;
      Memory.putLong(buffer.address() + summed, Crc64.update(0, buffer.address(), summed));
      return buffer.bytes().text();
    }
  }
}
