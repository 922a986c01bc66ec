package dev.larder.server.aof;

import dev.larder.engine.command.CommandTable;
import dev.larder.resp.ProtocolException;
import dev.larder.resp.RequestParser;
import dev.larder.resp.Requests;
import dev.larder.resp.Words;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/// Reads the commands in one of a log's files, through a window. It gives those of a transaction
/// only once it has seen their `EXEC`, and leaves out that and `MULTI`.
final class CommandReader implements Closeable {
  /// What is wrong at an offset, which is no mere lack of an end.
  static final class DamageException extends IOException {
    final long offset;

    DamageException(long offset, String problem) {
      super(problem);
      this.offset = offset;
    }
  }

  private static final long INCOMPLETE = RequestParser.INCOMPLETE;
  private static final int WINDOW_BYTES = 256 << 10;
  private static final int LARGEST_READ_BYTES = 1 << 30;
  private static final int CRLF = '\r' | '\n' << 8;
  private static final int MOST_QUOTED_BYTES = 64;
  private static final int MOST_FALSE_STARTS = 64;
  private static final String MULTI = "*1\r\n$5\r\nMULTI\r\n";
  private static final String EXEC = "*1\r\n$4\r\nEXEC\r\n";

  private final FileChannel channel;
  private final CommandTable commands;
  private final RequestParser parser = new RequestParser();
  private final NativeBuffer window = new NativeBuffer();
  private final Requests scouted = new Requests();
  private final Bytes view = new Bytes();
  private final long fileBytes;
  private final long contentBytes;
  private long windowOffset;

  /// Addresses in the window: of what comes next, of the last command tried, and of the end.
  private long at;

  private long lastStart;
  private long end;

  /// Where the command that the window ends in starts, or else the end.
  private long unfinished;

  private boolean inTransaction;

  CommandReader(Path file, long offset, CommandTable commands) throws IOException {
    this.commands = commands;
    windowOffset = offset;
    parser.limit(Integer.MAX_VALUE, true);
    channel = FileChannel.open(file);
    try {
      fileBytes = channel.size();
      contentBytes = endBeforeZeros(offset);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  long fileBytes() {
    return fileBytes;
  }

  /// The offset after the last whole command. In the end, all beyond it is torn.
  long position() {
    return offsetOf(at);
  }

  /// The offset of the command that [#next] gave last.
  long lastOffset() {
    return offsetOf(lastStart);
  }

  /// Adds the next command to `requests`, unless the window must [#advance] first.
  boolean next(Requests requests) throws DamageException {
    while (at < end) {
      long after;
      if (Memory.getByte(at) == '#') {
        after = afterLine(at);
      } else if (startsWith(at, MULTI)) {
        after = hasExec(at + MULTI.length()) ? at + MULTI.length() : INCOMPLETE;
        inTransaction = after != INCOMPLETE;
      } else if (inTransaction && startsWith(at, EXEC)) {
        after = at + EXEC.length();
        inTransaction = false;
      } else {
        after = parse(at, requests);
        at = after == INCOMPLETE ? at : after;
        return after != INCOMPLETE;
      }
      if (after == INCOMPLETE) {
        return false;
      }
      at = after;
    }
    return false;
  }

  /// Reads on, unless the file is at its end. The commands given so far are then void.
  boolean advance() throws IOException {
    long unread = contentBytes - offsetOf(end);
    if (unread == 0) {
      refuseFalseTear();
      return false;
    }
    windowOffset = position();
    window.dropFront(at - window.address());
    long offset = windowOffset + window.size();
    int bytes = (int) Math.min(unread, Math.clamp(window.size(), WINDOW_BYTES, LARGEST_READ_BYTES));
    try {
      read(Memory.asBuffer(window.extend(bytes), bytes), offset);
    } finally {
      at = window.address();
      end = at + window.size();
      unfinished = end;
    }
    return true;
  }

  static String unknown(Bytes name) {
    return "the command " + Words.quote(name.text(MOST_QUOTED_BYTES)) + " is unknown to Larder";
  }

  @Override
  public void close() throws IOException {
    window.close();
    scouted.close();
    channel.close();
  }

  private boolean hasExec(long from) throws DamageException {
    long scout = from;
    while (scout != INCOMPLETE && scout < end && !startsWith(scout, EXEC)) {
      if (startsWith(scout, MULTI)) {
        throw new DamageException(offsetOf(scout), "a transaction begins within another");
      }
      scouted.clear();
      scout = Memory.getByte(scout) == '#' ? afterLine(scout) : parse(scout, scouted);
      if (scouted.size() > 0 && commands.findDeclared(scouted.word(0, view)) == null) {
        throw new DamageException(lastOffset(), unknown(view));
      }
    }
    return scout != INCOMPLETE && scout < end;
  }

  private long parse(long start, Requests requests) throws DamageException {
    lastStart = start;
    if (Memory.getByte(start) != '*') {
      throw new DamageException(offsetOf(start), "no command begins there");
    }
    int request = requests.size();
    long after;
    try {
      parser.reset();
      after = parser.parse(start, end, requests);
    } catch (ProtocolException e) {
      requests.dropUnfinished();
      throw malformed(start);
    }
    if (after == INCOMPLETE) {
      unfinished = start;
    } else if (requests.size() == request || !isFramed(requests, request)) {
      throw malformed(start);
    }
    return after;
  }

  /// The parser trusts lengths, as Redis does.
  private static boolean isFramed(Requests requests, int request) {
    for (int word = requests.firstWord(request); word < requests.totalWords(); word++) {
      if (Memory.getUnsignedShort(requests.address(word) + requests.length(word)) != CRLF) {
        return false;
      }
    }
    return true;
  }

  /// A damaged length can pass for a tear and swallow all later commands. It shows in that the file
  /// ends with a whole one.
  private void refuseFalseTear() throws DamageException {
    long torn = unfinished;
    int tries = 0;
    for (long start = end - 1; at < end && start > torn && tries < MOST_FALSE_STARTS; start--) {
      if (Memory.getByte(start) == '*' && Memory.getByte(start - 1) == '\n') {
        tries++;
        if (isLastCommand(start)) {
          throw new DamageException(offsetOf(torn), "a command's length runs over later commands");
        }
      }
    }
  }

  private boolean isLastCommand(long start) {
    try {
      scouted.clear();
      return parse(start, scouted) == end && commands.findDeclared(scouted.word(0, view)) != null;
    } catch (DamageException e) {
      return false;
    }
  }

  private DamageException malformed(long start) {
    return new DamageException(offsetOf(start), "a command is malformed");
  }

  private boolean startsWith(long address, String command) {
    return end - address >= command.length()
        && Memory.getByte(address + 1) == '1'
        && view.moveTo(address, command.length()).is(command);
  }

  private long afterLine(long start) {
    for (long address = start; address < end; address++) {
      if (Memory.getByte(address) == '\n') {
        return address + 1;
      }
    }
    return INCOMPLETE;
  }

  private long offsetOf(long address) {
    return windowOffset + address - window.address();
  }

  /// After a loss of power, a file system may fill the end of a file with zeros.
  private long endBeforeZeros(long least) throws IOException {
    var block = ByteBuffer.allocate(4096);
    long offset = fileBytes;
    while (offset > least) {
      int bytes = (int) Math.min(block.capacity(), offset - least);
      read(block.clear().limit(bytes), offset - bytes);
      for (int i = bytes - 1; i >= 0; i--, offset--) {
        if (block.get(i) != 0) {
          return offset;
        }
      }
    }
    return offset;
  }

  private void read(ByteBuffer buffer, long offset) throws IOException {
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, offset + buffer.position()) < 0) {
        throw new EOFException("it shrank while it was read");
      }
    }
  }
}
