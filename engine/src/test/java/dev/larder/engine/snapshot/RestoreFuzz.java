package dev.larder.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.fuzz.FuzzTarget;
import dev.larder.engine.fuzz.FuzzedEngine;
import dev.larder.resp.Reply;
import java.io.IOException;
import java.util.List;

/// A payload without its checksum. It is refused, or makes a value that can be used and dumped.
public final class RestoreFuzz implements FuzzTarget {
  private final FuzzedEngine larder = new FuzzedEngine();

  @Override
  public List<String> seeds() throws IOException {
    List<String> payloads = Forgeries.recordedPayloads();
    Samples.all(4).forEach(larder.client::run);
    for (Reply key : larder.call("KEYS", "*").asList()) {
      payloads.add(larder.call("DUMP", key.asText()).asText());
    }
    larder.reset();
    return payloads.stream()
        .map(payload -> payload.substring(0, payload.length() - Long.BYTES))
        .toList();
  }

  @Override
  public boolean accepts(String input) {
    String payload = Forgeries.sealed((input + "\0".repeat(Long.BYTES)).getBytes(ISO_8859_1));
    boolean accepted = !larder.call("RESTORE", "k", "0", payload).isError();
    if (accepted) {
      use();
    }
    larder.reset();
    return accepted;
  }

  private void use() {
    requireCopy();
    Forgeries.USES.forEach(larder.client::run);
    requireCopy();
  }

  private void requireCopy() {
    Reply digest = larder.call("DEBUG", "DIGEST-VALUE", "k");
    Reply dump = larder.call("DUMP", "k");
    if (!dump.isNull()) {
      assertThat(larder.call("RESTORE", "copy", "0", dump.asText(), "REPLACE")).hasToString("+OK");
      assertThat(larder.call("DEBUG", "DIGEST-VALUE", "copy")).isEqualTo(digest);
    }
  }

  @Override
  public void close() {
    larder.close();
  }
}
