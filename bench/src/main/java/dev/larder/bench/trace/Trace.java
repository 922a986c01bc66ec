package dev.larder.bench.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;

import dev.larder.bench.harness.BenchFailure;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/// A sequence of requests, with the keys numbered from 0 as they first appear.
public final class Trace {
  private final String name;
  private final int[] requests;
  private final int keys;

  Trace(String name, Stream<String> requestedKeys) {
    var numbers = new HashMap<String, Integer>();
    this.name = name;
    requests =
        requestedKeys.mapToInt(key -> numbers.computeIfAbsent(key, _ -> numbers.size())).toArray();
    keys = numbers.size();
  }

  /// Reads a file with one key to a line, which is unpacked if its name ends in `.gz` or `.xz`.
  public static Trace read(Path file) {
    try (InputStream packed = new BufferedInputStream(Files.newInputStream(file));
        var lines = new BufferedReader(new InputStreamReader(unpack(file, packed), UTF_8))) {
      var trace =
          new Trace(
              file.getFileName().toString().replaceFirst("(\\.txt)?(\\.[gx]z)?$", ""),
              lines
                  .lines()
                  .map(line -> line.replace("\uFEFF", "").strip())
                  .filter(not(String::isEmpty)));
      if (trace.keys == 0) {
        throw new BenchFailure("The trace " + file + " has no keys. It needs one to a line.");
      }
      return trace;
    } catch (IOException | UncheckedIOException e) {
      throw new BenchFailure("The trace " + file + " cannot be read: " + e);
    }
  }

  public String name() {
    return name;
  }

  /// The number of distinct keys.
  public int keys() {
    return keys;
  }

  int length() {
    return requests.length;
  }

  int key(int position) {
    return requests[position];
  }

  /// The share of requests that `hits` turns down, asked about each position in order.
  double missPercent(IntPredicate hits) {
    return 100.0 * IntStream.range(0, length()).filter(hits.negate()).count() / length();
  }

  private static InputStream unpack(Path file, InputStream in) throws IOException {
    String name = file.toString();
    return name.endsWith(".xz")
        ? new XZInputStream(in)
        : name.endsWith(".gz") ? new GZIPInputStream(in) : in;
  }
}
