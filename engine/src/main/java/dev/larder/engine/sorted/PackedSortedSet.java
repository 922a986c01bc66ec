package dev.larder.engine.sorted;

import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.LongList;
import dev.larder.store.floating.DoubleParser;
import dev.larder.store.floating.DoublePrinter;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import java.util.random.RandomGenerator;

/// A small sorted set, as Redis keeps it: a [Listpack] of names, each before its score, in order. A
/// score is an integer or else the text that a reply gives it. A handle is the address of a name.
final class PackedSortedSet implements SortedSet {
  /// Owns the block that a pack lies in.
  interface Block {
    /// Cuts or extends the block, and returns where the pack starts from now on.
    long resize(int bytes);
  }

  static final int SCRATCH_BYTES = Decimal.MAX_LENGTH + DoublePrinter.MAX_LENGTH;

  /// The most that a member takes beyond the length of its name.
  static final int MAX_OVERHEAD_BYTES = 2 * Element.MAX_OVERHEAD_BYTES + DoublePrinter.MAX_LENGTH;

  private final Bytes name = new Bytes();
  private final Bytes storedScore = new Bytes();
  private final Bytes newScore = new Bytes();
  private final LongList run = new LongList();
  private final long nameDigits;
  private final long scoreDigits;
  private long pack;

  /// @param scratch the address of [#SCRATCH_BYTES] for this view alone
  PackedSortedSet(long scratch) {
    nameDigits = scratch;
    scoreDigits = scratch + Decimal.MAX_LENGTH;
  }

  PackedSortedSet moveTo(long newPack) {
    pack = newPack;
    return this;
  }

  int bytes() {
    return Listpack.bytes(pack);
  }

  @Override
  public long size() {
    return Listpack.count(pack) / 2;
  }

  @Override
  public boolean isPacked() {
    return true;
  }

  @Override
  public long scan(long cursor, long wanted, LongList members) {
    Listpack.collect(pack, 2, members);
    return START;
  }

  @Override
  public long random(RandomGenerator random) {
    return at(random.nextLong(size()));
  }

  @Override
  public Bytes name(long member) {
    return Element.read(member, name, nameDigits);
  }

  @Override
  public long find(Bytes wanted) {
    return Listpack.find(pack, Listpack.first(pack), wanted, 2);
  }

  @Override
  public double score(long member) {
    long element = Element.next(member);
    if (Element.isInteger(element)) {
      return (double) Element.integer(element);
    }
    Element.text(element, storedScore);
    return DoubleParser.parseSaturating(storedScore.address(), storedScore.length());
  }

  @Override
  public void replyWithScore(RespWriter reply, long member) {
    long element = Element.next(member);
    if (Element.isInteger(element)) {
      reply.floatingInteger(Element.integer(element));
    } else {
      reply.floating(Element.text(element, storedScore));
    }
  }

  Bytes scoreText(long member) {
    return Element.read(Element.next(member), storedScore, scoreDigits);
  }

  @Override
  public long rank(long member) {
    long rank = 0;
    for (long at = Listpack.first(pack); at < member; at = next(at)) {
      rank++;
    }
    return rank;
  }

  @Override
  public long countBelow(double score, boolean orEqual) {
    long first = Listpack.first(pack);
    int low = 0;
    // Stepping over a member is cheaper than reading its score, so halving pays even here.
    for (int high = (int) size(); low < high; ) {
      int middle = (low + high) >>> 1;
      long member = Element.skip(first, 2 * (middle - low));
      double found = score(member);
      if (found < score || (orEqual && found == score)) {
        low = middle + 1;
        first = next(member);
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public long countBelow(Bytes bound, boolean orEqual) {
    long count = 0;
    for (long at = Listpack.first(pack), end = Listpack.end(pack);
        at < end && name(at).compare(bound) < (orEqual ? 1 : 0);
        at = next(at)) {
      count++;
    }
    return count;
  }

  @Override
  public long at(long rank) {
    return Listpack.seek(pack, 2 * (int) rank);
  }

  @Override
  public LongList run(long firstRank, int count) {
    run.clear().add(at(firstRank));
    for (int i = 1; i < count; i++) {
      run.add(next(run.get(i - 1)));
    }
    return run;
  }

  @Override
  public long next(long member) {
    return Element.next(Element.next(member));
  }

  @Override
  public long previous(long member) {
    return member == Listpack.first(pack) ? NONE : Element.previous(Element.previous(member));
  }

  void add(Bytes newName, double score, Block block) {
    int memberBytes = Element.bytesFor(newName) + spell(score);
    pack = block.resize(bytes() + memberBytes);
    insert(placeFor(newName, score), newName, score, memberBytes);
  }

  /// Adds a member that follows all others, to a pack whose block has room.
  void append(Bytes newName, double score) {
    insert(Listpack.end(pack), newName, score, Element.bytesFor(newName) + spell(score));
  }

  /// @param sameName the member's name, from outside the pack
  void rescore(long member, Bytes sameName, double score, Block block) {
    long offset = member - pack;
    int oldBytes = (int) (next(member) - member);
    int newBytes = (int) (Element.next(member) - member) + spell(score);
    if (newBytes > oldBytes) {
      pack = block.resize(bytes() + newBytes - oldBytes);
    }
    Listpack.splice(pack, pack + offset, oldBytes, 0, -2);
    insert(placeFor(sameName, score), sameName, score, newBytes);
    if (newBytes < oldBytes) {
      pack = block.resize(bytes());
    }
  }

  /// Removes `count` members from this one on.
  void remove(long member, long count, Block block) {
    Listpack.delete(pack, member, 2 * (int) count);
    if (size() > 0) {
      pack = block.resize(bytes());
    }
  }

  private long placeFor(Bytes newName, double score) {
    long low = Listpack.first(pack);
    for (int count = (int) size(); count > 0; ) {
      long member = Element.skip(low, count / 2 * 2);
      double found = score(member);
      if (found < score || (found == score && name(member).compare(newName) < 0)) {
        low = next(member);
        count = (count - 1) / 2;
      } else {
        count /= 2;
      }
    }
    return low;
  }

  /// Gets a score ready for [#insert], and returns the bytes that it will take.
  private int spell(double score) {
    return isWhole(score)
        ? Element.bytesFor((long) score)
        : Element.bytesFor(newScore.moveTo(scoreDigits, DoublePrinter.write(score, scoreDigits)));
  }

  private void insert(long at, Bytes newName, double score, int memberBytes) {
    Listpack.splice(pack, at, 0, memberBytes, 2);
    long element = Element.write(at, newName);
    if (isWhole(score)) {
      Element.write(element, (long) score);
    } else {
      Element.write(element, newScore);
    }
  }

  /// Negative zero counts, and so loses its sign, as in Redis.
  private static boolean isWhole(double score) {
    return score == 0 || DoublePrinter.isInteger(score);
  }
}
