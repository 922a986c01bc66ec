package dev.larder.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Reads a coroutine's call stack, through the `lua_Debug` structure:
///
///     0       8      16         24     32       40
///     | event | name | namewhat | what | source | currentline | ...
final class Frames {
  private static final long RECORD_BYTES = 256;
  private static final long SOURCE_OFFSET = 32;
  private static final long LINE_OFFSET = SOURCE_OFFSET + Long.BYTES;
  private static final Name SOURCE_AND_LINE = Name.of("Sl");
  private static final int MOST_SKIPPED = 4;

  private final MemorySegment frame;

  Frames(Arena arena) {
    frame = arena.allocate(RECORD_BYTES, Long.BYTES);
  }

  /// The script's source and line that the running function was called from, such as
  /// `@user_script:1`, or an empty text.
  @SuppressWarnings("restricted")
  String caller(long state) {
    for (int level = 1;
        level <= MOST_SKIPPED && (int) Api.call(Api.GET_STACK, state, level, frame.address()) != 0;
        level++) {
      Api.call(Api.GET_INFO, state, SOURCE_AND_LINE.address(), frame.address());
      int line = frame.get(ValueLayout.JAVA_INT, LINE_OFFSET);
      String source =
          frame
              .get(ValueLayout.ADDRESS, SOURCE_OFFSET)
              .reinterpret(Long.MAX_VALUE)
              .getString(0, ISO_8859_1);
      if (line > 0 && !source.equals(Sandbox.SOURCE_NAME)) {
        return source + ":" + line;
      }
    }
    return "";
  }
}
