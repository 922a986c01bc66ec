package dev.larder.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.command.Call;
import dev.larder.engine.keyspace.Effects;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import org.jspecify.annotations.Nullable;

/// Hands a group's entries to one of its consumers, and spells each step out for the effect stream.
final class Deliveries {
  static final Event CONSUMER_CREATED = new Event("xgroup-createconsumer", 't');

  private final StreamView stream;
  private final GroupView group;
  private final Bytes groupName = new Bytes();
  private final Bytes consumerName = new Bytes();
  private @Nullable Call call;
  private @Nullable Key key;
  private long consumer;
  private boolean counted;

  Deliveries(StreamView stream, GroupView group) {
    this.stream = stream;
    this.group = group;
  }

  /// Starts on the group in view, for a consumer that it creates if need be.
  void begin(Call newCall, Key newKey, Bytes newGroupName, Bytes newConsumerName) {
    call = newCall;
    key = newKey;
    counted = false;
    groupName.moveTo(newGroupName.address(), newGroupName.length());
    consumerName.moveTo(newConsumerName.address(), newConsumerName.length());
    consumer = group.consumers.find(consumerName);
    if (consumer == NameTree.NONE) {
      consumer = group.addConsumer(consumerName, newCall.now());
      newCall.values().changed(newKey, CONSUMER_CREATED);
      RespWriter effect = groupEffect("CREATECONSUMER", 1);
      if (effect != null) {
        effect.bulk(consumerName);
      }
    }
    Member.setSeenAt(consumer, newCall.now());
  }

  /// Writes an array of up to `most` entries that the group has not been given, of which there are
  /// some.
  void deliverNew(long most, boolean awaitingAck, RespWriter reply) {
    StreamId firstId = stream.firstId();
    LongList places =
        stream.cursor.replyWithRange(
            call(), group.lastId().next(), StreamId.MAX, most, false, reply);
    try {
      for (int i = 0; i < places.size(); i += 2) {
        StreamId id = Block.idOf(places.get(i), places.get(i + 1));
        if (awaitingAck) {
          claim(id, call().now(), 1);
        }
        group.setPlace(id, Progress.afterReading(stream, firstId, group, id));
      }
    } finally {
      recordPlace();
    }
  }

  /// Writes an array of up to `most` of the consumer's pending entries after an id. A deleted one
  /// has nil for its fields.
  void deliverAgain(StreamId after, long most, RespWriter reply) {
    LongList items = call().scratchList();
    IdTree owned = group.pendingOf(consumer);
    for (long item = owned.ceiling(after.next());
        item != IdTree.NONE && items.size() < most;
        item = owned.next()) {
      items.add(item);
    }
    reply.array(items.size());
    for (int i = 0; i < items.size(); i++) {
      StreamId id = StreamId.at(items.get(i));
      if (stream.cursor.find(id)) {
        stream.cursor.writeTo(reply);
        record(items.get(i), call().now(), Progress.incremented(Pending.deliveries(items.get(i))));
      } else {
        reply.array(2);
        id.writeTo(reply);
        reply.nilArray();
      }
    }
  }

  /// Makes an entry of the stream pending with the consumer.
  void claim(StreamId id, long deliveredAt, long deliveries) {
    record(group.assign(id, consumer), deliveredAt, deliveries);
    Member.setActiveAt(consumer, call().now());
  }

  /// Forgets an id whose entry has been deleted.
  void forget(StreamId id) {
    if (group.acknowledge(id)) {
      RespWriter effect = effect("XACK", 1);
      if (effect != null) {
        id.writeTo(effect);
      }
    }
  }

  void recordPlace() {
    RespWriter effect = groupEffect("SETID", 3);
    if (effect != null) {
      group.lastId().writeTo(effect);
      effect.bulk("ENTRIESREAD");
      effect.bulkDecimal(group.entriesRead());
    }
  }

  private void record(long pending, long deliveredAt, long deliveries) {
    Pending.setDelivery(pending, deliveredAt, deliveries);
    RespWriter effect = effect("XCLAIM", 9);
    if (effect != null) {
      effect.bulk(consumerName);
      effect.bulkDecimal(0);
      StreamId.at(pending).writeTo(effect);
      effect.bulk("TIME");
      effect.bulkDecimal(deliveredAt);
      effect.bulk("RETRYCOUNT");
      effect.bulkDecimal(deliveries);
      effect.bulk("FORCE");
      effect.bulk("JUSTID");
    }
  }

  private @Nullable RespWriter effect(String command, int wordsAfterGroup) {
    countChange();
    RespWriter effect = call().values().effect(command, requireNonNull(key), 1 + wordsAfterGroup);
    if (effect != null) {
      effect.bulk(groupName);
    }
    return effect;
  }

  private @Nullable RespWriter groupEffect(String subcommand, int wordsAfterGroup) {
    countChange();
    Effects effects = call().keyspace().effects();
    if (!effects.isWanted()) {
      return null;
    }
    RespWriter effect = effects.add(call().session().database, 4 + wordsAfterGroup);
    effect.bulk("XGROUP");
    effect.bulk(subcommand);
    effect.bulk(requireNonNull(key));
    effect.bulk(groupName);
    return effect;
  }

  /// However many entries are handed over, it is one change.
  private void countChange() {
    if (!counted) {
      counted = true;
      call().values().changedUnseen();
    }
  }

  private Call call() {
    return requireNonNull(call);
  }
}
