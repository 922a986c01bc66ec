package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;
import java.util.Arrays;
import java.util.List;

/// A few parsed requests, as the places of their words in their connections' buffers. Words are
/// numbered through all the requests.
public final class Requests implements AutoCloseable {
  public static final int CAPACITY = 32;

  private static final int USUAL_WORDS = 1024;

  private final int[] firstWord = new int[CAPACITY + 1];

  /// Holds the words of inline requests, which unquoting has changed.
  private final NativeBuffer[] unquoted = new NativeBuffer[CAPACITY];

  private long[] addresses = new long[USUAL_WORDS];
  private int[] lengths = new int[USUAL_WORDS];
  private int size;
  private int words;

  public Requests() {
    Arrays.setAll(unquoted, _ -> new NativeBuffer());
  }

  public int size() {
    return size;
  }

  public int firstWord(int request) {
    return firstWord[request];
  }

  public int wordCount(int request) {
    return firstWord[request + 1] - firstWord[request];
  }

  public int totalWords() {
    return words;
  }

  public long address(int word) {
    return addresses[word];
  }

  public int length(int word) {
    return lengths[word];
  }

  public Bytes word(int word, Bytes view) {
    return view.moveTo(addresses[word], lengths[word]);
  }

  /// Adds a request from copies of its words.
  public void add(List<String> request) {
    NativeBuffer buffer = unquoted[size].clear();
    long address = buffer.append(String.join("", request).getBytes(ISO_8859_1)).address();
    for (String word : request) {
      addWord(address, word.length());
      address += word.length();
    }
    endRequest();
  }

  /// Adds a request whose words lie one after another from `address`, and end at these offsets.
  public void add(long address, LongList wordEnds) {
    long start = 0;
    for (int i = 0; i < wordEnds.size(); i++) {
      addWord(address + start, (int) (wordEnds.get(i) - start));
      start = wordEnds.get(i);
    }
    endRequest();
  }

  public void clear() {
    size = 0;
    words = 0;
    if (lengths.length > USUAL_WORDS) {
      addresses = new long[USUAL_WORDS];
      lengths = new int[USUAL_WORDS];
    }
  }

  @Override
  public void close() {
    for (NativeBuffer buffer : unquoted) {
      buffer.close();
    }
  }

  void addWord(long address, int length) {
    if (words == lengths.length) {
      addresses = Arrays.copyOf(addresses, 2 * words);
      lengths = Arrays.copyOf(lengths, 2 * words);
    }
    addresses[words] = address;
    lengths[words++] = length;
  }

  void endRequest() {
    firstWord[++size] = words;
  }

  /// Forgets the words added since the last whole request.
  public void dropUnfinished() {
    words = firstWord[size];
  }
}
