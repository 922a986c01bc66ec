package dev.larder.engine.list;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.collection.Spelling;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.chain.PackChain;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import dev.larder.store.packed.Needle;
import org.jspecify.annotations.Nullable;

/// Walks a list's elements in either direction, until the list next changes.
public final class ListCursor {
  private final Bytes text = new Bytes();
  private @Nullable PackChain chain;
  private int packNumber;
  private long packStart;
  private long packEnd;

  /// The elements not yet taken in this pack lie on one side of this address.
  private long at;

  private boolean backwards;
  private long element;
  private long elementEnd;

  ListCursor() {}

  /// Moves to the next element, which the caller knows to exist, and returns its address.
  public long next() {
    if (at == (backwards ? packStart : packEnd)) {
      packNumber += backwards ? -1 : 1;
      enter(requireNonNull(chain).pack(packNumber));
      at = backwards ? packEnd : packStart;
    }
    if (backwards) {
      elementEnd = at;
      at = Element.previous(at);
      element = at;
    } else {
      element = at;
      at = Element.next(at);
      elementEnd = at;
    }
    return element;
  }

  boolean nextMatches(Needle needle) {
    return needle.matches(next(), elementEnd);
  }

  void replyWithNext(RespWriter reply) {
    Spelling.reply(next(), text, reply);
  }

  ListCursor moveTo(PackChain newChain, long index, boolean goingBack) {
    int number = newChain.locate(index);
    moveTo(newChain.pack(number), newChain.indexInPack(), goingBack);
    chain = newChain;
    packNumber = number;
    return this;
  }

  ListCursor moveTo(long pack, int index, boolean goingBack) {
    enter(pack);
    backwards = goingBack;
    at = Listpack.seek(pack, backwards ? index + 1 : index);
    return this;
  }

  private void enter(long pack) {
    packStart = Listpack.first(pack);
    packEnd = Listpack.end(pack);
  }
}
