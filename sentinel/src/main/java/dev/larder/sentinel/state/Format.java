package dev.larder.sentinel.state;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.larder.server.cluster.map.SlotMap;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// How shards are stored, both in an entry of the Raft log and in a snapshot: `{"format": 1,
/// "shards": [...]}`. An entry has the shards that change together, and a snapshot has all. A
/// `slotMap` beside them is the text of a cluster's map.
///
/// A release that adds a component raises the number, and fills the component in when it reads a
/// lower one. A higher number is refused, since rewriting such a shard would drop a part of it.
public final class Format {
  private static final int NUMBER = 1;
  private static final Gson JSON = new Gson();

  private record Header(int format) {}

  private record Document(int format, List<Shard> shards, @Nullable String slotMap) {}

  private Format() {}

  public static String write(Collection<Shard> shards) {
    return write(shards, SlotMap.NONE);
  }

  public static String write(Collection<Shard> shards, SlotMap map) {
    return JSON.toJson(
        new Document(NUMBER, List.copyOf(shards), map.epoch() == 0 ? null : map.spelled()));
  }

  public static Optional<SlotMap> readSlotMap(String text) throws IOException {
    try {
      return Optional.ofNullable(document(text).slotMap()).map(SlotMap::parse);
    } catch (IllegalArgumentException e) {
      throw new IOException("the sentinels' slot map cannot be read: " + e.getMessage(), e);
    }
  }

  public static List<Shard> read(String text) throws IOException {
    return document(text).shards();
  }

  private static Document document(String text) throws IOException {
    try {
      Header header = JSON.fromJson(text, Header.class);
      if (header == null || header.format() < 1) {
        throw new IOException("the sentinels' state is damaged");
      }
      if (header.format() > NUMBER) {
        throw new IOException(
            "the sentinels' state has format " + header.format() + ", which needs a newer Larder");
      }
      return JSON.fromJson(text, Document.class);
    } catch (JsonParseException e) {
      throw new IOException("the sentinels' state is damaged: " + e.getMessage(), e);
    }
  }
}
