package dev.larder.engine.collection;

import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Element;

/// Reads packed elements as text. What it gives is valid until its next call.
public final class Spelling implements AutoCloseable {
  private final NativeBuffer digits = new NativeBuffer();
  private final Bytes view = new Bytes();

  /// Writes an element as a bulk string, by way of `view`.
  public static void reply(long element, Bytes view, RespWriter reply) {
    if (Element.isInteger(element)) {
      reply.bulkDecimal(Element.integer(element));
    } else {
      reply.bulk(Element.text(element, view));
    }
  }

  public Bytes ofElement(long element) {
    return Element.isInteger(element)
        ? ofInteger(Element.integer(element))
        : Element.text(element, view);
  }

  public Bytes ofInteger(long value) {
    return digits.clear().appendDecimal(value).bytes();
  }

  @Override
  public void close() {
    digits.close();
  }
}
