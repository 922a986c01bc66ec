package dev.larder.engine.filter;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.ModuleId;
import dev.larder.engine.rdb.ModuleTag;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.store.Allocator;
import dev.larder.store.filter.BloomFilter;
import dev.larder.store.filter.BloomLayer;
import dev.larder.store.filter.CuckooFilter;
import dev.larder.store.filter.Filter;
import dev.larder.store.filter.FilterException;
import dev.larder.store.filter.Layer;

/// Filters in RDB, as the values of RedisBloom's two types. The cursor is an offset into all the
/// layers' data.
public final class FilterCodec implements Codec {
  private static final int VERSION = 4;
  private static final ModuleId BLOOM = new ModuleId(TypeCode.BLOOM_FILTER.label(), VERSION);
  private static final ModuleId CUCKOO = new ModuleId(TypeCode.CUCKOO_FILTER.label(), VERSION);
  private static final String DAMAGED = "a filter is damaged";

  private final BloomFilter bloom;
  private final CuckooFilter cuckoo;

  public FilterCodec(Allocator allocator) {
    bloom = new BloomFilter(allocator);
    cuckoo = new CuckooFilter(allocator);
  }

  @Override
  public Form formOf(long entry) {
    return Form.MODULE;
  }

  @Override
  public long write(long entry, long cursor, RdbOutput out) {
    boolean isBloom = Entry.is(entry, TypeCode.BLOOM_FILTER);
    Filter filter = isBloom ? bloom : cuckoo;
    filter.moveTo(Entry.valueAddress(entry));
    if (cursor == START) {
      writeHeader(isBloom, out);
    }
    long start = 0;
    for (long layer : filter.layers()) {
      long bytes = Layer.dataBytes(layer);
      if (cursor < start + bytes) {
        long offset = Math.max(0, cursor - start);
        if (offset == 0) {
          writeLayerHeader(isBloom, layer, out);
        }
        long next = out.stringSlice(Layer.data(layer), bytes, offset);
        if (next != START) {
          return start + next;
        }
        if (isBloom) {
          writeNumbers(out, BloomFilter.shapeOf(layer).items());
        }
      }
      start += bytes;
    }
    out.number(ModuleTag.END);
    return START;
  }

  @Override
  public void read(Form form, RdbInput in, Values values, Key key) {
    var id = ModuleId.of(in.number());
    try {
      if (id.equals(BLOOM)) {
        create(bloom, TypeCode.BLOOM_FILTER, values, key);
        readBloom(in);
      } else if (id.equals(CUCKOO)) {
        create(cuckoo, TypeCode.CUCKOO_FILTER, values, key);
        readCuckoo(in);
      } else {
        throw new RdbException(
            "the module type %s, version %d, is unknown to Larder"
                .formatted(id.name(), id.version()));
      }
    } catch (FilterException e) {
      throw new RdbException(e.isTooLarge() ? "a filter is too large" : DAMAGED);
    }
    expect(ModuleTag.END, in);
  }

  private void writeHeader(boolean isBloom, RdbOutput out) {
    out.number((isBloom ? BLOOM : CUCKOO).bits());
    if (isBloom) {
      BloomFilter.Shape shape = bloom.shape();
      writeNumbers(out, bloom.items(), bloom.layerCount(), shape.options(), shape.expansion());
    } else {
      CuckooFilter.Shape shape = cuckoo.shape();
      writeNumbers(out, cuckoo.layerCount(), shape.buckets(), shape.items(), shape.removals());
      writeNumbers(out, shape.bucketSlots(), shape.mostMoves(), shape.expansion());
    }
  }

  private void writeLayerHeader(boolean isBloom, long layer, RdbOutput out) {
    if (isBloom) {
      BloomLayer shape = BloomFilter.shapeOf(layer);
      writeNumbers(out, shape.capacity());
      writeFraction(out, shape.errorRate());
      writeNumbers(out, shape.hashes());
      writeFraction(out, shape.bitsPerItem());
      writeNumbers(out, shape.bits(), shape.log2Bits());
    } else {
      writeNumbers(out, Layer.dataBytes(layer) / cuckoo.shape().bucketSlots());
    }
    out.number(ModuleTag.STRING);
  }

  private void readBloom(RdbInput in) {
    long items = number(in);
    int layers = smallNumber(in);
    bloom.start(new BloomFilter.Shape(smallNumber(in), smallNumber(in)));
    for (int i = 0; i < layers; i++) {
      long capacity = number(in);
      double errorRate = fraction(in);
      int hashes = smallNumber(in);
      double bitsPerItem = fraction(in);
      long bits = number(in);
      int log2Bits = smallNumber(in);
      var shape =
          new BloomLayer(openData(in), bits, 0, errorRate, bitsPerItem, hashes, capacity, log2Bits);
      in.readString(Layer.data(bloom.addLayer(shape)));
      bloom.countInNewest(number(in));
    }
    require(layers > 0 && items == bloom.items(), DAMAGED);
  }

  private void readCuckoo(RdbInput in) {
    int layers = smallNumber(in);
    long buckets = number(in);
    var shape =
        new CuckooFilter.Shape(
            number(in), buckets, number(in), smallNumber(in), smallNumber(in), smallNumber(in));
    require(layers > 0, DAMAGED);
    cuckoo.start(shape);
    for (int i = 0; i < layers; i++, buckets *= shape.expansion()) {
      require(buckets <= Filter.MOST_BYTES && number(in) == buckets, DAMAGED);
      require(openData(in) == buckets * shape.bucketSlots(), DAMAGED);
      in.readString(Layer.data(cuckoo.addLayer()));
    }
  }

  private static void create(Filter filter, TypeCode type, Values values, Key key) {
    long entry = values.create(key, type, filter.rootBytes());
    values.setOwnsBlocks(entry, true);
    filter.moveTo(Entry.valueAddress(entry));
  }

  private static void writeNumbers(RdbOutput out, long... numbers) {
    for (long number : numbers) {
      out.number(ModuleTag.UNSIGNED);
      out.number(number);
    }
  }

  private static void writeFraction(RdbOutput out, double value) {
    out.number(ModuleTag.DOUBLE);
    out.float64(value);
  }

  private static long number(RdbInput in) {
    return expect(ModuleTag.UNSIGNED, in).number();
  }

  private static int smallNumber(RdbInput in) {
    return expect(ModuleTag.UNSIGNED, in).smallNumber();
  }

  private static double fraction(RdbInput in) {
    return expect(ModuleTag.DOUBLE, in).float64();
  }

  private static long openData(RdbInput in) {
    return expect(ModuleTag.STRING, in).openString();
  }

  private static RdbInput expect(int tag, RdbInput in) {
    require(in.number() == tag, DAMAGED);
    return in;
  }
}
