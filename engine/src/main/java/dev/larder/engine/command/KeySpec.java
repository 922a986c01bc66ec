package dev.larder.engine.command;

import dev.larder.resp.Requests;
import dev.larder.store.Decimal;

/// Where a command has keys: from word `first`, at every `step`th word.
///
/// @param extent what says how many there are
/// @param wordsAfter for [Extent#TO_END], the number of words that follow the last repetition
public record KeySpec(KeyArg arg, int first, int step, Extent extent, int wordsAfter) {
  /// How far the keys go.
  public enum Extent {
    ONE,
    TO_END,
    /// The word before the first key holds their number.
    COUNTED
  }

  /// The number of keys in a request of the right arity; 0 if its count of them is bad.
  public int count(Requests requests, int request) {
    if (extent == Extent.ONE) {
      return 1;
    }
    int fitting = Math.ceilDiv(requests.wordCount(request) - wordsAfter - first, step);
    if (extent == Extent.TO_END) {
      return fitting;
    }
    int word = requests.firstWord(request) + first - 1;
    long count = Decimal.parse(requests.address(word), requests.length(word));
    return count > 0 && count <= fitting ? (int) count : 0;
  }
}
