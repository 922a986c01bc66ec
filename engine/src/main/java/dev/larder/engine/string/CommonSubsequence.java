package dev.larder.engine.string;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.util.ArrayList;
import java.util.List;

/// The longest common subsequence of two strings, by the bit-parallel method of Crochemore,
/// Iliopoulos, Pinzon and Reid.
///
/// In the usual table of lengths each cell exceeds its left neighbour by 0 or 1. So a row is kept
/// as bits, clear where the length grows, and an addition makes 64 cells of the next row at once.
final class CommonSubsequence {
  /// Bytes that are neighbours in both strings, from these offsets.
  record Run(int first, int second, int length) {}

  private final Bytes first;
  private final Bytes second;
  private final long rowBytes;

  private CommonSubsequence(Bytes first, Bytes second) {
    this.first = first;
    this.second = second;
    rowBytes = Math.ceilDiv(second.length(), Long.SIZE) * (long) Long.BYTES;
  }

  /// Its runs, last first. Of equally long subsequences it is the one that Redis picks.
  static List<Run> of(Bytes first, Bytes second) {
    if (first.isEmpty() || second.isEmpty()) {
      return List.of();
    }
    var search = new CommonSubsequence(first, second);
    try (var rows = new NativeBuffer();
        var masks = new NativeBuffer()) {
      long table = rows.extend((first.length() + 1L) * search.rowBytes);
      search.fill(table, search.masks(masks));
      return search.traceBack(table);
    }
  }

  /// For each byte that the first string has, the address of a row that marks it in the second.
  private long[] masks(NativeBuffer buffer) {
    var masks = new long[256];
    long next = buffer.extendWithZeros(Math.min(masks.length, first.length()) * rowBytes);
    for (int i = 0; i < first.length(); i++) {
      if (masks[first.at(i)] == 0) {
        masks[first.at(i)] = next;
        next += rowBytes;
      }
    }
    for (int column = 0; column < second.length(); column++) {
      long mask = masks[second.at(column)];
      if (mask != 0) {
        long word = wordAt(mask, column);
        Memory.putLong(word, Memory.getLong(word) | 1L << column);
      }
    }
    return masks;
  }

  private void fill(long table, long[] masks) {
    Memory.fill(table, rowBytes, 0xFF);
    for (int i = 0; i < first.length(); i++) {
      long row = table + i * rowBytes;
      long mask = masks[first.at(i)];
      long carry = 0;
      for (long offset = 0; offset < rowBytes; offset += Long.BYTES) {
        long above = Memory.getLong(row + offset);
        long matches = above & Memory.getLong(mask + offset);
        long sum = above + matches + carry;
        carry = (matches | (above & ~sum)) >>> (Long.SIZE - 1);
        Memory.putLong(row + rowBytes + offset, sum | (above & ~matches));
      }
    }
  }

  private List<Run> traceBack(long table) {
    var runs = new ArrayList<Run>();
    int i = first.length();
    int j = second.length();
    while (i > 0 && j > 0) {
      int end = i;
      while (i > 0 && j > 0 && first.at(i - 1) == second.at(j - 1)) {
        i--;
        j--;
      }
      if (i < end) {
        runs.add(new Run(i, j, end - i));
      } else if ((Memory.getLong(wordAt(table + i * rowBytes, j - 1)) & 1L << (j - 1)) == 0) {
        i--;
      } else {
        j--;
      }
    }
    return runs;
  }

  private static long wordAt(long row, int column) {
    return row + (long) (column / Long.SIZE) * Long.BYTES;
  }
}
