package dev.larder.engine.sorted;

import dev.larder.engine.collection.Members;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.set.Sets;
import dev.larder.engine.set.StoredSet;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// A union, intersection or difference of sorted sets and plain sets, whose members score 1. One
/// object serves call after call.
final class Combination {
  /// How the scores that a member has in several sets become one.
  enum Aggregate {
    SUM,
    MIN,
    MAX;

    double apply(double soFar, double score) {
      return switch (this) {
        case SUM -> zeroIfNaN(soFar + score);
        case MIN -> score < soFar ? score : soFar;
        case MAX -> score > soFar ? score : soFar;
      };
    }
  }

  /// Takes one member after another, and tells whether it wants more.
  private interface Visitor {
    boolean visit(Bytes name, double score);
  }

  /// @param entry may be [Entry#ABSENT]
  private record Operand(long entry, boolean isPlain, long size, double weight) {}

  private static final double PLAIN_SCORE = 1;
  private static final int MEMBERS_PER_STEP = 64;

  private static final Comparator<Operand> SMALLEST_FIRST = Comparator.comparingLong(Operand::size);

  private final SortedSets sets;
  private final StoredSet walkedPlain;
  private final StoredSet probedPlain;
  private final LongList plainMembers = new LongList();
  private final List<Operand> operands = new ArrayList<>();

  Combination(SortedSets sets, Sets plainSets) {
    this.sets = sets;
    walkedPlain = plainSets.newView();
    probedPlain = plainSets.newView();
  }

  void clear() {
    operands.clear();
  }

  /// @throws WrongTypeException if the entry holds neither kind of set
  void add(long entry) {
    boolean isPlain = entry != Entry.ABSENT && Entry.is(entry, TypeCode.SET);
    Members members =
        isPlain
            ? walkedPlain.moveTo(entry)
            : sets.view(Entry.requireType(entry, TypeCode.SORTED_SET));
    operands.add(new Operand(entry, isPlain, members.size(), 1));
  }

  void setWeight(int index, double weight) {
    Operand operand = operands.get(index);
    operands.set(index, new Operand(operand.entry, operand.isPlain, operand.size, weight));
  }

  void unite(Aggregate aggregate, SortedSetBuilder result) {
    // Redis goes in this order, which shows in how sums are rounded.
    operands.sort(SMALLEST_FIRST);
    for (Operand operand : operands) {
      walk(
          operand,
          (name, score) -> {
            int index = result.findOrAdd(name);
            double soFar = result.score(index);
            double weighted = zeroIfNaN(score * operand.weight);
            result.setScore(
                index, Double.isNaN(soFar) ? weighted : aggregate.apply(soFar, weighted));
            return true;
          });
    }
  }

  void intersect(Aggregate aggregate, SortedSetBuilder result) {
    intersect(
        aggregate,
        (name, score) -> {
          result.add(name, score);
          return true;
        });
  }

  /// Counts the members of the intersection, up to `limit`.
  long countCommon(long limit) {
    long[] count = {0};
    intersect(Aggregate.SUM, (_, _) -> ++count[0] < limit);
    return count[0];
  }

  void subtract(SortedSetBuilder result) {
    Operand first = operands.getFirst();
    List<Operand> others = operands.subList(1, operands.size());
    long otherMembers = 0;
    for (Operand other : others) {
      otherMembers += other.size;
    }
    if (first.size * others.size() / 2 <= first.size + otherMembers) {
      walk(
          first,
          operands.getLast(),
          (name, score) -> {
            if (!anyHas(others, name)) {
              result.add(name, score);
            }
            return true;
          });
    } else {
      strikeOut(first, others, result);
    }
  }

  /// For many small sets, walking each once is cheaper than looking every member up in them all.
  private void strikeOut(Operand first, List<Operand> others, SortedSetBuilder result) {
    walk(
        first,
        (name, score) -> {
          result.setScore(result.findOrAdd(name), score);
          return true;
        });
    for (Operand other : others) {
      walk(
          other,
          (name, _) -> {
            int index = result.find(name);
            if (index != SortedSetBuilder.MISSING) {
              result.setScore(index, Double.NaN);
            }
            return true;
          });
    }
  }

  private void intersect(Aggregate aggregate, Visitor common) {
    operands.sort(SMALLEST_FIRST);
    Operand smallest = operands.getFirst();
    walk(
        smallest,
        operands.getLast(),
        (name, score) -> {
          double soFar = zeroIfNaN(score * smallest.weight);
          for (int i = 1; i < operands.size(); i++) {
            double found =
                operands.get(i).entry == smallest.entry ? score : scoreIn(operands.get(i), name);
            if (Double.isNaN(found)) {
              return true;
            }
            soFar = aggregate.apply(soFar, found * operands.get(i).weight);
          }
          return common.visit(name, soFar);
        });
  }

  private boolean anyHas(List<Operand> others, Bytes name) {
    for (int i = 0; i < others.size(); i++) {
      if (!Double.isNaN(scoreIn(others.get(i), name))) {
        return true;
      }
    }
    return false;
  }

  private void walk(Operand operand, Visitor visitor) {
    walk(operand, operand, visitor);
  }

  /// @param probed a set in which the visitor will look each name up
  private void walk(Operand operand, Operand probed, Visitor visitor) {
    if (operand.isPlain) {
      walkPlain(walkedPlain.moveTo(operand.entry), visitor);
      return;
    }
    SortedSet set = sets.view(operand.entry);
    for (long rank = 0; rank < operand.size; rank += MEMBERS_PER_STEP) {
      LongList members = set.run(rank, (int) Math.min(operand.size - rank, MEMBERS_PER_STEP));
      if (!probed.isPlain
          && probed.entry != operand.entry
          && sets.probe(probed.entry) instanceof LargeSortedSet large) {
        large.prefetch(set, members);
      }
      for (int i = 0; i < members.size(); i++) {
        if (!visitor.visit(set.name(members.get(i)), set.score(members.get(i)))) {
          return;
        }
      }
    }
  }

  private void walkPlain(Members set, Visitor visitor) {
    long cursor = Members.START;
    do {
      cursor = set.scan(cursor, MEMBERS_PER_STEP, plainMembers.clear());
      for (int i = 0; i < plainMembers.size(); i++) {
        if (!visitor.visit(set.name(plainMembers.get(i)), PLAIN_SCORE)) {
          return;
        }
      }
    } while (cursor != Members.START);
  }

  /// NaN for a missing name.
  private double scoreIn(Operand operand, Bytes name) {
    if (operand.isPlain) {
      return probedPlain.moveTo(operand.entry).contains(name) ? PLAIN_SCORE : Double.NaN;
    }
    SortedSet set = sets.probe(operand.entry);
    long member = set.find(name);
    return member == SortedSet.NONE ? Double.NaN : set.score(member);
  }

  private static double zeroIfNaN(double score) {
    return Double.isNaN(score) ? 0 : score;
  }
}
