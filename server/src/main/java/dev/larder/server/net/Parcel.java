package dev.larder.server.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;
import dev.larder.store.LongList;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/// The replies that a connection's loop has taken from its [Output], until the [Holds] let them go.
final class Parcel {
  /// A write is noted as where its reply starts, where that ends, and its offset in the effects.
  private static final int START = 0;

  private static final int END = 1;
  private static final int OFFSET = 2;
  private static final int LONGS_PER_WRITE = 3;

  private final Holds holds;
  private final List<ByteBuf> chunks = new ArrayList<>();

  /// The writes whose replies are still in the output. Guarded by the engine lock.
  private LongList laterWrites = new LongList();

  private LongList writes = new LongList();

  /// Where in all of the output the chunks start.
  private long start;

  private long seen = Holds.NOTHING;
  private long sinceMillis;

  Parcel(Holds holds) {
    this.holds = holds;
  }

  void noteWrite(long replyStart, long replyEnd, long offset) {
    laterWrites.add(replyStart);
    laterWrites.add(replyEnd);
    laterWrites.add(offset);
  }

  /// Takes all of `output`, and returns its size. Needs the engine lock, and an empty parcel.
  long fill(Output output, long effectsOffset, long nowMillis) {
    start = output.written() - output.size();
    seen = effectsOffset;
    sinceMillis = nowMillis;
    LongList spare = writes.clear();
    writes = laterWrites;
    laterWrites = spare;
    return output.detach(chunks);
  }

  long bytes() {
    return chunks.stream().mapToLong(ByteBuf::readableBytes).sum();
  }

  Holds.Debt debt() {
    return new Holds.Debt(written(), seen, sinceMillis);
  }

  /// Sends the replies unless they are held, and tells whether none is left.
  boolean trySend(Channel channel) {
    if (chunks.isEmpty()) {
      return true;
    }
    if (!holds.allow(written(), seen)) {
      return false;
    }
    for (int i = 0; i < chunks.size(); i++) {
      channel.write(chunks.get(i), channel.voidPromise());
    }
    chunks.clear();
    channel.flush();
    return true;
  }

  /// Puts an error in place of the reply to each write that a hold has given up on. Needs the
  /// engine lock.
  void applyRefusals(long nowMillis) {
    for (Hold hold : holds.inForce()) {
      long safeOffset = hold.safeOffset();
      String error = safeOffset < written() ? hold.refusal(nowMillis - sinceMillis) : null;
      if (error != null) {
        refuseBeyond(safeOffset, "-" + error.replace('\r', ' ').replace('\n', ' ') + "\r\n");
      }
    }
  }

  void discard() {
    chunks.forEach(ByteBuf::release);
    chunks.clear();
  }

  private long written() {
    return writes.isEmpty() ? Holds.NOTHING : writes.get(writes.size() - LONGS_PER_WRITE + OFFSET);
  }

  /// The writes that remain all come before the first change, so their places stay right.
  private void refuseBeyond(long safeOffset, String error) {
    int first = 0;
    while (writes.get(first + OFFSET) <= safeOffset) {
      first += LONGS_PER_WRITE;
    }
    Queue<ByteBuf> rest = new ArrayDeque<>(chunks);
    chunks.clear();
    long position = start;
    for (int write = first; write < writes.size(); write += LONGS_PER_WRITE) {
      chunks.addAll(take(rest, writes.get(write + START) - position));
      position = writes.get(write + END);
      take(rest, position - writes.get(write + START)).forEach(ByteBuf::release);
      chunks.add(Unpooled.copiedBuffer(error, ISO_8859_1));
    }
    chunks.addAll(rest);
    writes.truncate(first);
  }

  private static List<ByteBuf> take(Queue<ByteBuf> from, long bytes) {
    var taken = new ArrayList<ByteBuf>();
    for (long left = bytes; left > 0 && !from.isEmpty(); ) {
      ByteBuf head = from.element();
      taken.add(left < head.readableBytes() ? head.readRetainedSlice((int) left) : from.remove());
      left -= taken.getLast().readableBytes();
    }
    return taken;
  }
}
