package dev.larder.bench.scenario;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Contender;
import dev.larder.resp.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RepliesTest {
  @Test
  void orderWithinAnArrayMayDiffer() {
    assertThatCode(() -> compare(array("a", "b"), array("b", "a"), false))
        .doesNotThrowAnyException();
  }

  @Test
  void contentMayDifferOnlyInALooseRow() {
    assertThatCode(() -> compare(array("a"), array("b"), true)).doesNotThrowAnyException();
    assertThatThrownBy(() -> compare(array("a"), array("b"), false))
        .isInstanceOf(BenchFailure.class)
        .hasMessageContaining("Peer: [\"b\"]");
  }

  @Test
  void typesMayNeverDiffer() {
    assertThatThrownBy(() -> compare(array("1"), new Reply(':', "1", null), true))
        .isInstanceOf(BenchFailure.class);
  }

  private static void compare(Reply ours, Reply theirs, boolean loose) {
    Replies.requireAlike(
        "a row",
        Map.of(
            Contender.larder(Path.of("larder")), List.of(ours),
            Contender.peer("Peer", Path.of("peer")), List.of(theirs)),
        loose);
  }

  private static Reply array(String... texts) {
    return new Reply('*', null, Stream.of(texts).map(text -> new Reply('$', text, null)).toList());
  }
}
