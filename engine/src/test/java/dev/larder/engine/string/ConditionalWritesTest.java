package dev.larder.engine.string;

import dev.larder.engine.compat.Dialogue;
import org.junit.jupiter.api.Test;

/// The string commands and options that came after Redis 8.0.
class ConditionalWritesTest {
  @Test
  void setsIfTheValueIsEqual() {
    Dialogue.verify(
        """
        SET k new IFEQ old -> $nil
        SET k old PX 50 -> +OK
        SET k new IFEQ other GET -> "old"
        SET k new IFEQ old KEEPTTL -> +OK
        GET k -> "new"
        @advance 51
        SET k newer IFEQ new -> $nil
        SET k v IFEQ a NX -> -ERR syntax error
        """);
  }

  @Test
  void setsIfTheValueDiffers() {
    Dialogue.verify(
        """
        SET k a IFNE a -> +OK
        SET k b IFNE a -> $nil
        SET k b IFNE b GET -> "a"
        GET k -> "b"
        SET k v IFNE a IFEQ b -> -ERR syntax error
        """);
  }

  @Test
  void deletesOnlyIfTheConditionHolds() {
    Dialogue.verify(
        """
        MSET a 1 b 2 c 3 d 4 -> +OK
        DELEX a -> :1
        DELEX b IFEQ 1 -> :0
        DELEX b IFEQ 2 -> :1
        DELEX c IFNE 3 -> :0
        DELEX c IFNE 1 -> :1
        DELEX c IFNE 1 -> :0
        DELEX d IFEQ -> -ERR wrong number of arguments for 'delex' command
        DELIFEQ d 1 -> :0
        DELIFEQ d 4 -> :1
        DBSIZE -> :0
        """);
  }

  @Test
  void setsAllOrNoneWithOneDeadline() {
    Dialogue.verify(
        """
        MSETEX 2 a 1 b 2 NX PX 50 -> :1
        MSETEX 2 b 3 c 3 NX -> :0
        MSETEX 2 b 3 c 3 XX -> :0
        MSETEX 1 b 4 XX KEEPTTL -> :1
        MGET a b c -> *["1", "4", $nil]
        PTTL b -> :50
        MSETEX 1 a 5 -> :1
        PTTL a -> :-1
        MSETEX 0 a 1 -> -ERR invalid numkeys value
        MSETEX 2 a 1 -> -ERR wrong number of key-value pairs
        MSETEX 1 a 1 EX 0 -> -ERR invalid expire time in 'msetex' command
        """);
  }
}
