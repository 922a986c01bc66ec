package dev.larder.engine.stream;

import dev.larder.engine.compat.Dialogue;
import org.junit.jupiter.api.Test;

class GreatestCountsTest {
  @Test
  void stayThereAndSoReplay() {
    Dialogue.verify(
        """
        XADD s 1 a b -> "1-0"
        XSETID s 1 ENTRIESADDED 9223372036854775807 -> +OK
        XADD s 2 a b -> "2-0"
        XGROUP CREATE s g 1 ENTRIESREAD 9223372036854775807 -> +OK
        XREADGROUP GROUP g c STREAMS s > -> *[*["s", *[*["2-0", *["a", "b"]]]]]  RESP3 %["s", *[*["2-0", *["a", "b"]]]]
        XCLAIM s g c 0 2 RETRYCOUNT 9223372036854775807 JUSTID -> *["2-0"]
        XCLAIM s g c 0 2 -> *[*["2-0", *["a", "b"]]]
        XPENDING s g - + 1 -> *[*["2-0", "c", :0, :9223372036854775807]]
        """);
  }
}
