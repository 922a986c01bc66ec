package dev.larder.engine.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.ProtocolException;
import dev.larder.resp.RequestParser;
import dev.larder.resp.Requests;
import dev.larder.resp.RespClient;
import dev.larder.resp.Words;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Requests are the same however their bytes arrive, and when they are spelled anew in either form.
public final class RespFuzz implements FuzzTarget {
  private record Outcome(List<List<String>> requests, String problem) {}

  @Override
  public List<String> seeds() {
    return List.of(
        "*2\r\n$3\r\nGET\r\n$12\r\nhello, world\r\n*0\r\n*1\r\n$0\r\n\r\n",
        "SET 'a\\'b' \"\\x41\\n\"\r\n\r\nPING\n");
  }

  @Override
  public boolean accepts(String input) {
    Outcome whole = parse(input, input.length());
    assertThat(parse(input, 1)).as("a byte at a time").isEqualTo(whole);
    for (List<String> words : whole.requests) {
      String line = words.stream().map(Words::quote).collect(Collectors.joining(" ", "", "\n"));
      String both = RespClient.encode(words) + line;
      assertThat(parse(both, both.length())).isEqualTo(new Outcome(List.of(words, words), ""));
    }
    return whole.problem.isEmpty();
  }

  /// The bytes after the first ones arrive singly.
  private static Outcome parse(String wire, int firstBytes) {
    var parser = new RequestParser();
    parser.limit(1 << 20, true);
    var found = new ArrayList<List<String>>();
    try (var requests = new Requests();
        var arena = Arena.ofConfined()) {
      long base = arena.allocateFrom(ValueLayout.JAVA_BYTE, wire.getBytes(ISO_8859_1)).address();
      long at = base;
      for (int arrived = firstBytes; arrived > 0 && arrived <= wire.length(); arrived++) {
        // Checked mode then sees any read past what has arrived.
        Memory.expose(base, arrived);
        try {
          at = parseAll(parser, at, base + arrived, requests, found);
        } finally {
          Memory.conceal(base, arrived);
        }
      }
      return new Outcome(found, "");
    } catch (ProtocolException e) {
      return new Outcome(found, e.getMessage());
    }
  }

  private static long parseAll(
      RequestParser parser, long start, long end, Requests requests, List<List<String>> found) {
    long at = start;
    while (at < end) {
      long next = parser.parse(at, end, requests);
      if (next == RequestParser.INCOMPLETE) {
        break;
      }
      if (requests.size() == 1) {
        found.add(
            IntStream.range(0, requests.wordCount(0))
                .mapToObj(word -> requests.word(word, new Bytes()).text())
                .toList());
      }
      requests.clear();
      at = next;
    }
    return at;
  }
}
