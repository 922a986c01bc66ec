package dev.larder.server.config;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/// Guesses what a misspelt word was meant to be.
public final class Spelling {
  private Spelling() {}

  /// A question that names the nearest of `known`, or nothing if none is near.
  public static String suggest(String word, Collection<String> known) {
    String typed = word.toLowerCase(Locale.ROOT);
    return known.stream()
        .filter(candidate -> Math.abs(candidate.length() - typed.length()) <= candidate.length())
        .min(Comparator.comparingInt(candidate -> edits(typed, candidate)))
        .filter(nearest -> edits(typed, nearest) <= (nearest.length() + 1) / 2)
        .map(nearest -> "Did you mean '" + nearest + "'?")
        .orElse("");
  }

  /// The Levenshtein distance.
  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    Arrays.setAll(row, column -> column);
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
