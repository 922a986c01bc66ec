package dev.larder.engine.sorted;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.Lookahead;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Remainder;
import dev.larder.engine.rdb.Scratch;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.floating.DoubleParser;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import java.util.Optional;

/// Sorted sets in RDB. A large one is written from its lowest member up, and the cursor is a rank.
final class SortedSetCodec implements Codec {
  /// In place of the length of a score's text.
  private static final int NOT_A_NUMBER = 253;

  private static final int INFINITY = 254;
  private static final int NEGATIVE_INFINITY = 255;

  private static final String REPEATED = "a sorted set has a member twice";

  private final View saved;
  private final SortedSetEditor editor;
  private final SortedSetBuilder builder;
  private final EngineSettings settings;
  private final Scratch scratch;

  SortedSetCodec(
      View saved,
      SortedSetEditor editor,
      SortedSetBuilder builder,
      EngineSettings settings,
      Scratch scratch) {
    this.saved = saved;
    this.editor = editor;
    this.builder = builder;
    this.settings = settings;
    this.scratch = scratch;
  }

  @Override
  public Form formOf(long entry) {
    return Entry.ownsBlocks(entry) ? Form.SORTED_SET : Form.SORTED_SET_LISTPACK;
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    if (!Entry.ownsBlocks(entry)) {
      out.string(Entry.valueAddress(entry), Listpack.bytes(Entry.valueAddress(entry)));
      return START;
    }
    SortedSet set = saved.moveTo(entry);
    if (cursor == START) {
      out.number(set.size());
    }
    long end = Math.min(cursor + membersPerSlice(saved.large), set.size());
    LongList members = set.run(cursor, (int) (end - cursor));
    for (int i = 0; i < members.size(); i++) {
      writeMember(set, members.get(i), out);
    }
    return end == set.size() ? START : end;
  }

  @Override
  public Optional<Remainder> remainder(long entry, long cursor) {
    return Optional.of(new SortedRemainder(saved.large, entry, cursor));
  }

  static int membersPerSlice(LargeSortedSet set) {
    return Scratch.membersPerSlice(set.size(), set.memberBytes());
  }

  static void writeMember(SortedSet set, long member, RdbOutput out) {
    out.string(set.name(member));
    out.float64(set.score(member));
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    try (builder) {
      switch (form) {
        case SORTED_SET_ZIPLIST -> gather(scratch.packs.ziplist(in, 2));
        case SORTED_SET_LISTPACK -> gather(scratch.packs.listpack(in, 2));
        default -> {
          long count = in.count();
          if (count > settings.zsetMaxListpackEntries) {
            readLarge(form, count, in, editor.openNewLarge(values, key));
          } else {
            for (long i = 0; i < count; i++) {
              gather(in.string(scratch.kept), score(form, in));
            }
          }
        }
      }
      if (builder.size() > 0) {
        builder.sort();
        editor.replace(values, key, builder);
      }
    }
  }

  private void readLarge(Form form, long count, RdbInput in, LargeSortedSet set) {
    double highest = Double.NEGATIVE_INFINITY;
    Lookahead ahead = scratch.ahead;
    set.index().reserve(in.toExpect(count));
    for (long done = 0; done < count; done += ahead.size()) {
      for (ahead.clear(); ahead.wantsMore(count - done); ) {
        ahead.readName(in);
        ahead.setNumber(Double.doubleToRawLongBits(score(form, in)));
      }
      ahead.prefetch(set.index()::addReads);
      for (int i = 0; i < ahead.size(); i++) {
        Bytes name = ahead.name(i);
        double score = Double.longBitsToDouble(ahead.number(i));
        require(set.find(name) == SortedSet.NONE, REPEATED);
        if (score > highest) {
          set.append(name, score);
          highest = score;
        } else {
          set.add(name, score);
        }
      }
    }
  }

  private void gather(long pack) {
    for (long at = Listpack.first(pack); at < Listpack.end(pack); at = Element.skip(at, 2)) {
      long score = Element.next(at);
      gather(
          scratch.names.ofElement(at),
          Element.isInteger(score)
              ? (double) Element.integer(score)
              : parse(scratch.values.ofElement(score)));
    }
  }

  private void gather(Bytes name, double score) {
    int index = builder.size();
    require(builder.findOrAdd(name) == index, REPEATED);
    builder.setScore(index, score);
  }

  private static double score(Form form, RdbInput in) {
    if (form == Form.SORTED_SET) {
      return checked(in.float64());
    }
    int length = in.int8();
    return switch (length) {
      case NOT_A_NUMBER -> checked(Double.NaN);
      case INFINITY -> Double.POSITIVE_INFINITY;
      case NEGATIVE_INFINITY -> Double.NEGATIVE_INFINITY;
      default -> parse(in.raw(length));
    };
  }

  private static double parse(Bytes text) {
    return checked(DoubleParser.parseSaturating(text.address(), text.length()));
  }

  private static double checked(double score) {
    require(!Double.isNaN(score), "a score is not a number");
    return score;
  }
}
