package dev.larder.engine.snapshot;

import dev.larder.engine.Contents;
import dev.larder.engine.Engine;
import dev.larder.engine.TestEngine;
import dev.larder.engine.rdb.Crc64;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/// A snapshot that is written to the heap.
final class MemorySnapshot implements RdbWriter.Destination {
  private final Map<RdbWriter.Part, ByteArrayOutputStream> parts =
      new EnumMap<>(RdbWriter.Part.class);
  private final RdbWriter writer;
  private final Engine engine;
  Map<String, String> atBeginning;
  boolean ended;

  MemorySnapshot(Engine engine) {
    this.engine = engine;
    writer = engine.rdb().newWriter(this);
    engine.keyspace().snapshots().request(writer);
  }

  static byte[] of(TestEngine larder) {
    var snapshot = new MemorySnapshot(larder.engine);
    larder.settle();
    return snapshot.bytes();
  }

  /// Loads into a new engine, and gives that to `check`.
  static void load(byte[] bytes, RdbLoader.Mode mode, Consumer<TestEngine> check) {
    ByteBuffer unread = ByteBuffer.wrap(bytes);
    RdbInput.Source source =
        (address, count) -> {
          Memory.asBuffer(address, count).put(unread.slice(unread.position(), count));
          unread.position(unread.position() + count);
        };
    try (var larder = new TestEngine();
        var in = new RdbInput(source, bytes.length);
        var loader = larder.engine.rdb().newLoader(in, mode)) {
      try {
        while (loader.loadSome()) {}
        check.accept(larder);
      } finally {
        // What was loaded is in no effect stream.
        larder.run("FLUSHALL");
      }
    }
  }

  boolean hasSecondPart() {
    return parts.containsKey(RdbWriter.Part.SECOND);
  }

  byte[] bytes() {
    try (var all = new NativeBuffer()) {
      parts.values().forEach(part -> all.append(part.toByteArray()));
      long checksum = Crc64.update(0, all.address(), all.size());
      return all.append(RdbWriter.trailer(OptionalLong.of(checksum))).bytes().toArray();
    }
  }

  @Override
  public Map<String, String> begin() {
    atBeginning = Contents.of(engine);
    return Map.of();
  }

  @Override
  public NativeBuffer exchange(RdbWriter.Part part, NativeBuffer chunk) {
    parts
        .computeIfAbsent(part, _ -> new ByteArrayOutputStream())
        .writeBytes(chunk.bytes().toArray());
    return chunk.clear();
  }

  @Override
  public long backlogBytes() {
    return 0;
  }

  @Override
  public void end() {
    ended = true;
    writer.close();
  }

  @Override
  public void fail(Throwable cause) {
    throw new AssertionError(cause);
  }
}
