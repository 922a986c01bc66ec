package dev.larder.engine.command;

import dev.larder.store.Bytes;

/// Goes through the words of a [Syntax.Sequence], which its handler reads.
public final class WordCursor {
  private final Call call;
  private int position;

  public WordCursor(Call call, int firstWord) {
    this.call = call;
    position = firstWord;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return call.wordCount() - position;
  }

  public boolean hasNext() {
    return remaining() > 0;
  }

  public Bytes next() {
    return call.word(position++);
  }

  public long next(LongArg arg) {
    return arg.parse(next());
  }

  /// Steps over a fixed word if it comes next, with at least `wordsAfter` behind it.
  public boolean take(String word, int wordsAfter) {
    boolean taken = remaining() > wordsAfter && call.word(position).is(word);
    position += taken ? 1 : 0;
    return taken;
  }
}
