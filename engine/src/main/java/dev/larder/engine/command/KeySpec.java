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
    int word = requests.firstWord(request) + first - 1;
    return count(
        requests.wordCount(request), Decimal.parse(requests.address(word), requests.length(word)));
  }

  /// The same, for the request that starts at word `start` of a call.
  public int count(Call call, int start) {
    return extent == Extent.ONE
        ? 1
        : count(call.wordCount() - start, Decimal.parse(call.word(start + first - 1)));
  }

  /// @param stated the word before the first key, as a number
  private int count(int wordCount, long stated) {
    int fitting = Math.ceilDiv(wordCount - wordsAfter - first, step);
    return extent == Extent.TO_END ? fitting : stated > 0 && stated <= fitting ? (int) stated : 0;
  }
}
