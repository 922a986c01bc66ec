package dev.larder.engine.snapshot;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.store.Bytes;

/// Strings in RDB. The cursor is an offset.
final class StringCodec implements Codec {
  private final Bytes value = new Bytes();

  @Override
  public Form formOf(long entry) {
    return Form.STRING;
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    if (Entry.value(entry, value).length() > Snapshots.LARGE_BYTES) {
      return out.stringSlice(value.address(), value.length(), cursor);
    }
    out.string(value);
    return START;
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    in.readString(Entry.valueAddress(values.create(key, TypeCode.STRING, in.openShortString())));
  }
}
