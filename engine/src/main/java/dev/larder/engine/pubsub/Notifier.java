package dev.larder.engine.pubsub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.ForeignKeys;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyspaceListener;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EventClasses;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.util.function.BiConsumer;

/// Publishes the keyspace's events, as far as `notify-keyspace-events` asks.
final class Notifier implements KeyspaceListener, AutoCloseable {
  private static final byte[] KEYSPACE = "__keyspace@".getBytes(ISO_8859_1);
  private static final byte[] KEYEVENT = "__keyevent@".getBytes(ISO_8859_1);
  private static final byte[] SEPARATOR = "__:".getBytes(ISO_8859_1);

  private final EngineSettings settings;
  private final ForeignKeys foreignKeys;
  private final BiConsumer<Bytes, Bytes> publisher;
  private final NativeBuffer channel = new NativeBuffer();
  private final NativeBuffer eventName = new NativeBuffer();

  Notifier(EngineSettings settings, ForeignKeys foreignKeys, BiConsumer<Bytes, Bytes> publisher) {
    this.foreignKeys = foreignKeys;
    this.settings = settings;
    this.publisher = publisher;
  }

  @Override
  public void changed(int database, Key key, Event event) {
    noticed(database, key, event);
  }

  @Override
  public void noticed(int database, Key key, Event event) {
    EventClasses wanted = settings.notifiedEvents;
    if (!wanted.has(event.category()) || foreignKeys.includes(key)) {
      return;
    }
    long name = eventName.clear().extend(event.name().length());
    for (int i = 0; i < event.name().length(); i++) {
      Memory.putByte(name + i, event.name().charAt(i));
    }
    if (wanted.has(EventClasses.BY_KEY)) {
      publish(KEYSPACE, database, key, eventName.bytes());
    }
    if (wanted.has(EventClasses.BY_EVENT)) {
      publish(KEYEVENT, database, eventName.bytes(), key);
    }
  }

  @Override
  public void replaced(int database) {}

  @Override
  public void close() {
    channel.close();
    eventName.close();
  }

  private void publish(byte[] prefix, int database, Bytes subject, Bytes message) {
    channel
        .clear()
        .append(prefix)
        .appendDecimal(database)
        .append(SEPARATOR)
        .append(subject.address(), subject.length());
    publisher.accept(channel.bytes(), message);
  }
}
