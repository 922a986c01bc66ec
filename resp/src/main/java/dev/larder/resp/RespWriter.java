package dev.larder.resp;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import dev.larder.store.floating.DoublePrinter;
import org.jspecify.annotations.Nullable;

/// Writes RESP values into native memory that a subclass provides, one region after another.
///
/// Callers say what a value is, and the writer picks its form in the connection's protocol.
public abstract class RespWriter {
  /// Room for any header or integer, and for the whole-word stores that write them.
  protected static final int LEAST_REGION_BYTES = 32;

  /// The header of a length below 10.
  private static final int SHORT_HEADER_BYTES = 4;

  private static final int CRLF = '\r' | '\n' << 8;
  private static final long OK = ascii("+OK\r\n");
  private static final long QUEUED = ascii("+QUEUED");
  private static final long NULL = ascii("_\r\n");
  private static final long NULL_BULK = ascii("$-1\r\n");
  private static final long NULL_ARRAY = ascii("*-1\r\n");

  private boolean resp3;
  private long position;
  private long limit;

  /// Added to `position`, gives the number of bytes ever written.
  private long origin;

  /// Finishes with the current region, which is filled up to [#position], and calls [#use] with one
  /// of at least [#LEAST_REGION_BYTES]. `wanted` is how much is about to be written.
  ///
  /// @return false if the writer has given up, and what is written from now on will be lost anyway
  protected abstract boolean nextRegion(long wanted);

  /// Takes back all that was written since [#written] gave `mark`.
  public abstract void rollBack(long mark);

  /// Goes on at `start`, with `written` bytes before it.
  protected final void use(long start, long end, long written) {
    position = start;
    limit = end;
    origin = written - start;
  }

  protected final long position() {
    return position;
  }

  /// The number of bytes ever written.
  public final long written() {
    return origin + position;
  }

  public final int protocol() {
    return resp3 ? 3 : 2;
  }

  public final void setProtocol(int version) {
    resp3 = version == 3;
  }

  public final void ok() {
    constant(OK, 5);
  }

  public final void queued() {
    constant(QUEUED, 7);
    constant(CRLF, 2);
  }

  public final void simple(String text) {
    line('+', text);
  }

  /// `text` starts with the error's code, such as `ERR`.
  public final void error(String text) {
    line('-', text);
  }

  public final void integer(long value) {
    header(':', value);
  }

  /// The integer 1 or 0, in either protocol.
  public final void integer(boolean value) {
    header(':', value ? 1 : 0);
  }

  /// A boolean: in RESP2, the integer 1 or 0.
  public final void bool(boolean value) {
    if (resp3) {
      line('#', value ? "t" : "f");
    } else {
      integer(value);
    }
  }

  /// An integer of any size: in RESP2, its digits as a bulk string.
  public final void bigNumber(String digits) {
    if (resp3) {
      line('(', digits);
    } else {
      bulk(digits);
    }
  }

  /// A missing value.
  public final void nil() {
    constant(resp3 ? NULL : NULL_BULK, resp3 ? 3 : 5);
  }

  /// A missing array.
  public final void nilArray() {
    constant(resp3 ? NULL : NULL_ARRAY, resp3 ? 3 : 5);
  }

  public final void bulk(Bytes value) {
    bulk(value.address(), value.length());
  }

  public final void bulk(long address, int length) {
    if (length < 100 && limit - position >= length + LEAST_REGION_BYTES) {
      long content = shortHeader('$', length, position);
      Memory.copy(address, content, length);
      Memory.putShort(content + length, CRLF);
      position = content + length + 2;
    } else {
      header('$', length);
      raw(address, length);
      constant(CRLF, 2);
    }
  }

  public final void bulkOrNil(@Nullable Bytes value) {
    if (value == null) {
      nil();
    } else {
      bulk(value);
    }
  }

  public final void bulk(String text) {
    blob('$', text);
  }

  /// A number's digits as a bulk string.
  public final void bulkDecimal(long value) {
    int digits = Decimal.length(value);
    if (reserve()) {
      position = shortHeader('$', digits, position);
      digitsAndCrlf(value, digits);
    }
  }

  /// Two numbers' digits around a separator, as a bulk string.
  public final void bulkDecimals(long first, char separator, long second) {
    int firstDigits = Decimal.length(first);
    int secondDigits = Decimal.length(second);
    header('$', firstDigits + 1L + secondDigits);
    if (reserve()) {
      Decimal.write(first, position, firstDigits);
      Memory.putByte(position + firstDigits, separator);
      position += firstDigits + 1;
    }
    if (reserve()) {
      digitsAndCrlf(second, secondDigits);
    }
  }

  /// Text for people to read as it is.
  public final void verbatim(String text) {
    verbatim("txt", text);
  }

  /// The same, in a format of three letters.
  public final void verbatim(String format, String text) {
    blob(resp3 ? '=' : '$', resp3 ? format + ":" + text : text);
  }

  /// A double: in RESP2, its digits as a bulk string.
  public final void floating(double value) {
    if (DoublePrinter.isInteger(value)) {
      floatingInteger((long) value);
    } else if (!resp3) {
      bulkFloating(value);
    } else if (reserve()) {
      Memory.putByte(position++, ',');
      position += DoublePrinter.write(value, position);
      constant(CRLF, 2);
    }
  }

  /// A double that is [written as an integer][DoublePrinter#isInteger].
  public final void floatingInteger(long value) {
    if (resp3) {
      header(',', value);
    } else {
      bulkDecimal(value);
    }
  }

  /// A double's digits as a bulk string, in either protocol.
  public final void bulkFloating(double value) {
    if (!reserve()) {
      return;
    }
    long digits = position + SHORT_HEADER_BYTES;
    int length = DoublePrinter.write(value, digits);
    if (length >= 10) {
      Memory.move(digits, digits + 1, length);
    }
    int headerDigits = length >= 10 ? 2 : 1;
    Memory.putByte(position, '$');
    Decimal.write(length, position + 1, headerDigits);
    Memory.putShort(position + 1 + headerDigits, CRLF);
    position += SHORT_HEADER_BYTES - 1 + headerDigits + length;
    constant(CRLF, 2);
  }

  /// As [#floating(double)], from the digits that it would write.
  public final void floating(Bytes digits) {
    if (resp3) {
      constant(',', 1);
      raw(digits.address(), digits.length());
      constant(CRLF, 2);
    } else {
      bulk(digits);
    }
  }

  /// Starts an array, whose `size` elements follow.
  public final void array(long size) {
    header('*', size);
  }

  public final void set(long size) {
    header(resp3 ? '~' : '*', size);
  }

  /// Starts a map, whose `size` keys follow, each before its value.
  public final void map(long size) {
    header(resp3 ? '%' : '*', resp3 ? size : 2 * size);
  }

  /// Starts a message that answers no request, whose `size` elements follow.
  public final void push(long size) {
    header(resp3 ? '>' : '*', size);
  }

  /// Starts a map that annotates the value after it. Only RESP3 has these.
  public final void attributes(long size) {
    header('|', size);
  }

  /// Bytes that are already encoded.
  public final void raw(long address, long length) {
    long from = address;
    long left = length;
    while (left > limit - position) {
      long part = limit - position;
      Memory.copy(from, position, part);
      position = limit;
      from += part;
      left -= part;
      if (!nextRegion(left + LEAST_REGION_BYTES)) {
        return;
      }
    }
    Memory.copy(from, position, left);
    position += left;
  }

  private void header(char marker, long number) {
    if (!reserve()) {
      return;
    }
    if (number >= 0 && number < 100) {
      position = shortHeader(marker, (int) number, position);
    } else {
      Memory.putByte(position++, marker);
      digitsAndCrlf(number, Decimal.length(number));
    }
  }

  /// Writes a header for a number from 0 to 99, and returns the address just past it.
  private static long shortHeader(char marker, int number, long at) {
    if (number < 10) {
      Memory.putInt(at, marker | ('0' + number) << 8 | CRLF << 16);
      return at + SHORT_HEADER_BYTES;
    }
    Memory.putLong(
        at, marker | ('0' + number / 10) << 8 | ('0' + number % 10) << 16 | (long) CRLF << 24);
    return at + SHORT_HEADER_BYTES + 1;
  }

  private void digitsAndCrlf(long number, int digits) {
    if (number >= 0 && digits <= Long.BYTES) {
      Memory.putLong(position, Decimal.asWord((int) number, digits));
    } else {
      Decimal.write(number, position, digits);
    }
    Memory.putShort(position + digits, CRLF);
    position += digits + 2;
  }

  private void constant(long bytes, int length) {
    if (reserve()) {
      Memory.putLong(position, bytes);
      position += length;
    }
  }

  /// A line break in `text` would let a client's words pass for a reply of their own.
  private void line(char marker, String text) {
    constant(marker, 1);
    text(text.replace('\r', ' ').replace('\n', ' '));
  }

  private void blob(char marker, String text) {
    header(marker, text.length());
    text(text);
  }

  private void text(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (position == limit && !nextRegion((long) text.length() - i + LEAST_REGION_BYTES)) {
        return;
      }
      Memory.putByte(position++, text.charAt(i));
    }
    constant(CRLF, 2);
  }

  private boolean reserve() {
    return limit - position >= LEAST_REGION_BYTES || nextRegion(LEAST_REGION_BYTES);
  }

  private static long ascii(String text) {
    long word = 0;
    for (int i = 0; i < text.length(); i++) {
      word |= (long) text.charAt(i) << (i * Byte.SIZE);
    }
    return word;
  }
}
