package dev.larder.sentinel.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatTest {
  /// As users have it on disk. It must never be written anew.
  private static final String FIRST =
      """
      {"format":1,"shards":[{"name":"shop","id":"x","version":7,"epoch":2,"phase":"PROMOTING",\
      "primary":{"address":{"host":"b","port":2},"runId":"r","histories":["h2","h1"]},\
      "announced":{"host":"a","port":1},"replicas":[{"host":"a","port":1}],\
      "rosters":[{"revision":7,"leaseMillis":800,"acks":1,\
      "members":[{"address":{"host":"a","port":1},"name":"n"}]}],\
      "options":{"given":{"quorum":"2"}},"filed":{"given":{}}}]}\
      """;

  @Test
  void theFirstFormatOpensWhole() throws IOException {
    assertThat(Format.write(Format.read(FIRST))).isEqualTo(FIRST);
  }

  @Test
  void aNewerOrDamagedOneIsRefused() {
    assertThatThrownBy(() -> Format.read("{\"format\":2,\"shards\":7}"))
        .hasMessageContaining("needs a newer Larder");
    assertThatThrownBy(() -> Format.read(FIRST.substring(0, 90))).hasMessageContaining("damaged");
  }

  @Test
  void shardsChangeTogetherOrNotAtAll() throws IOException {
    Shard shop = Format.read(FIRST).getFirst();
    Shard other = Shard.at("other", "y", new Address("c", 3), Options.NONE);
    var ledger = Ledger.of(List.of(shop));
    assertThat(ledger.with(List.of(other, shop))).isEmpty();
    assertThat(ledger.with(List.of(other, shop.edit(_ -> {}))).orElseThrow().shards()).hasSize(2);
  }
}
