package dev.larder.engine.sorted;

import dev.larder.engine.collection.Members;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;

/// A view of a sorted set, for reading. Ranks count from 0 at the lowest member.
///
/// A walk starts [#at] a rank, and each step takes the member that the last one gave. Only [#find],
/// [#name] and the methods for scores may come in between.
public interface SortedSet extends Members {
  /// What [#find] gives for a missing name.
  long NONE = 0;

  long find(Bytes name);

  double score(long member);

  long rank(long member);

  /// The number of members whose score is less than this, or equal if so asked.
  long countBelow(double score, boolean orEqual);

  /// As [#countBelow(double, boolean)] for names, in a set whose scores are all the same.
  long countBelow(Bytes name, boolean orEqual);

  /// The member at a rank that exists.
  long at(long rank);

  /// The `count` members from a rank on, which exist and are at least one. It ends any walk, and
  /// the list is valid until the next call of a method that could not come between a walk's steps.
  LongList run(long firstRank, int count);

  /// After the last member this gives a handle that must not be used.
  long next(long member);

  /// Before the first member this gives a handle that must not be used.
  long previous(long member);

  default void replyWithScore(RespWriter reply, long member) {
    reply.floating(score(member));
  }
}
