package dev.larder.engine.command;

import java.util.List;

/// Where a request names the members that it [looks up][CommandBuilder#looksUp].
///
/// @param first the earliest word at which one can stand
/// @param stride the words from one to the next, or 0 if there is only one
/// @param wordsAfter the words after the last of several
record Lookups(int first, int stride, int wordsAfter) {
  /// For a command that names none, which makes its own name stand in.
  static final Lookups UNNAMED = new Lookups(0, 0, 0);

  static Lookups of(BytesArg member, List<Syntax> parts, int nameWords) {
    int word = nameWords;
    for (Syntax part : parts) {
      if (part.equals(member)) {
        return new Lookups(word, 0, 0);
      }
      if (Grammar.unwrap(part) instanceof Syntax.Repeated repeated
          && repeated.values().contains(member)) {
        int place = repeated.values().indexOf(member);
        int stride = repeated.values().size();
        return new Lookups(word + place, stride, stride - 1 - place);
      }
      word += Grammar.leastWords(part);
    }
    throw new IllegalArgumentException("The syntax has no argument '" + member.name() + "'");
  }

  /// Options may come before the members, so they are counted from the end.
  int last(int wordCount) {
    return stride == 0 ? first : wordCount - 1 - wordsAfter;
  }

  /// Less than [#first] once there are no more.
  int before(int word) {
    return word - Math.max(1, stride);
  }
}
