package dev.larder.engine.stream;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import java.util.HashMap;
import java.util.Map;

/// Reads the consumer groups that a [GroupWriter] writes.
final class GroupReader {
  private record Delivery(long atMillis, long count) {}

  private final GroupView group;

  GroupReader(Allocator allocator) {
    group = new GroupView(allocator);
  }

  void read(Form form, RdbInput in, StreamView stream) {
    for (long groups = in.count(); groups > 0; groups--) {
      Bytes name = in.string();
      require(stream.groups.find(name) == NameTree.NONE, "a stream has a group twice");
      group.moveTo(stream.groups.add(name));
      StreamId lastId = StreamId.read(in);
      group.setPlace(
          lastId,
          form == Form.STREAM_1
              ? Progress.estimate(stream, lastId)
              : Math.max(in.number(), Progress.UNKNOWN));
      var unowned = new HashMap<StreamId, Delivery>();
      for (long left = in.count(); left > 0; left--) {
        require(
            unowned.put(StreamId.readFixed(in), new Delivery(in.int64(), in.number())) == null,
            "a stream's entry is pending twice");
      }
      for (long left = in.count(); left > 0; left--) {
        readConsumer(form, in, unowned);
      }
      require(unowned.isEmpty(), "a stream's pending entry has no consumer");
    }
  }

  private void readConsumer(Form form, RdbInput in, Map<StreamId, Delivery> unowned) {
    Bytes name = in.string();
    require(group.consumers.find(name) == NameTree.NONE, "a group has a consumer twice");
    long consumer = group.addConsumer(name, 0);
    Member.setSeenAt(consumer, in.int64());
    Member.setActiveAt(consumer, form == Form.STREAM_3 ? in.int64() : Member.seenAt(consumer));
    for (long left = in.count(); left > 0; left--) {
      StreamId id = StreamId.readFixed(in);
      Delivery delivery = unowned.remove(id);
      if (delivery == null) {
        throw new RdbException("a consumer has an entry that is not pending with it");
      }
      Pending.setDelivery(group.assign(id, consumer), delivery.atMillis(), delivery.count());
    }
  }
}
