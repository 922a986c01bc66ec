package dev.larder.engine.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.Reply;
import java.util.List;

/// What one of the scripts' libraries reads, it must be able to write and read again.
public final class LuaLibraryFuzz implements FuzzTarget {
  private final FuzzedEngine larder = new FuzzedEngine();
  private final String digest;
  private final List<String> seeds;

  /// @param script gets the input, and returns 1 if that was sound or else 0
  private LuaLibraryFuzz(String script, String... seeds) {
    digest = larder.call("SCRIPT", "LOAD", script).asText();
    this.seeds = List.of(seeds);
  }

  public static LuaLibraryFuzz cjson() {
    return new LuaLibraryFuzz(
        """
        local text = ARGV[1]
        cjson.encode_invalid_numbers(true)
        cjson.decode_invalid_numbers(#text % 2 == 0)
        local ok, value = pcall(cjson.decode, text)
        if not ok then return 0 end
        cjson.decode_invalid_numbers(true)
        local again = cjson.encode(value)
        assert(#cjson.encode(cjson.decode(again)) == #again, again)
        return 1
        """,
        "{\"a\":[1,-2.5e-7,true,null,{}],\"b\\n\":\"\\u00e9\\ud83d\\ude00\"}",
        "[0x1F,+1,inf,nan,007] ");
  }

  public static LuaLibraryFuzz cmsgpack() {
    return new LuaLibraryFuzz(
        """
        pcall(cmsgpack.unpack_limit, ARGV[1], 2, 1)
        local ok, _, value = pcall(cmsgpack.unpack_one, ARGV[1])
        if not ok then return 0 end
        local again = cmsgpack.pack(value)
        -- As in Redis, a table that lies too deep is written as nil, even if it is a key.
        local _, offset = pcall(cmsgpack.unpack_one, again)
        assert(offset == -1 or offset:find('table index is nil'), offset)
        pcall(cjson.encode, value)
        return pcall(cmsgpack.unpack, ARGV[1]) and 1 or 0
        """,
        "\u0082\u00a1a\u0093\u0001\u00c3\u00d1\u00ff\0\u00d9\u0001b\u00ca?\u00c0\0\0",
        "\u00dc\0\u0002\u00c0\u00cb@\t!\u00fbTD-\u0018\u00de\0\u0001\u00ff\u00cc\u0080");
  }

  /// Its inputs are a format, a line break and the data.
  public static LuaLibraryFuzz struct() {
    return new LuaLibraryFuzz(
        """
        local format, data = ARGV[1]:match('^([^\\n]*)\\n(.*)$')
        if not format then return 0 end
        local fixed, size = pcall(struct.size, format)
        local values = {pcall(struct.unpack, format, data)}
        if not table.remove(values, 1) then return 0 end
        local after = table.remove(values)
        local packs, again = pcall(struct.pack, format, unpack(values))
        assert(not fixed or (size == after - 1 and packs and #again == size))
        return 1
        """,
        ">bHi3!4 I16xf<d\n0123456789abcdefghijklmnopqrstuvwxyzABCD",
        "Bc0sc2L\n\u0002abtext\0xy12345678");
  }

  @Override
  public List<String> seeds() {
    return seeds;
  }

  @Override
  public boolean accepts(String input) {
    Reply reply = larder.call("EVALSHA", digest, "0", input);
    assertThat(reply.toString()).isIn(":0", ":1");
    return reply.asLong() == 1;
  }

  @Override
  public void close() {
    larder.close();
  }
}
