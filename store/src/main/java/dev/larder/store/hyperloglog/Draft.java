package dev.larder.store.hyperloglog;

import static java.util.Objects.requireNonNull;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import org.jspecify.annotations.Nullable;

/// A copy of a sketch that can grow and turn dense. One object serves sketch after sketch.
///
/// Many sequences of runs spell the same registers. This arrives at the one that Redis does.
public final class Draft {
  /// After a change, Redis tries this many times to join or else pass a run.
  private static final int JOINING_STEPS = 5;

  private final Registers registers = new Registers();
  private @Nullable NativeBuffer buffer;
  private long mostSparseBytes;

  /// Starts over in an empty buffer, from a sketch or from none.
  public void start(NativeBuffer empty, @Nullable Bytes original, long newMostSparseBytes) {
    buffer = empty;
    mostSparseBytes = newMostSparseBytes;
    if (original == null) {
      int zeros = Run.of(0, Sketch.REGISTERS);
      Sketch.writeSparseHeader(empty.extend(Sketch.HEADER_BYTES));
      Run.write(empty.extend(Run.bytes(zeros)), zeros);
    } else {
      empty.append(original.address(), original.length());
    }
  }

  /// The sketch, until it next changes.
  public Bytes bytes() {
    return buffer().bytes();
  }

  /// Gives a register that rank unless it has as great a one, and tells whether it did.
  public boolean raise(int index, int rank) {
    if (rank > Run.TOP_RANK) {
      makeDense();
    }
    return Sketch.isDense(bytes()) ? Dense.raise(bytes(), index, rank) : raiseSparse(index, rank);
  }

  /// Takes on registers that are no lower than its own.
  public void raiseTo(Registers union) {
    for (int group = union.nextUsedGroup(0);
        group < Dense.GROUPS && !Sketch.isDense(bytes());
        group = union.nextUsedGroup(group + 1)) {
      for (int place = 0; place < Dense.GROUP_REGISTERS; place++) {
        int index = group * Dense.GROUP_REGISTERS + place;
        if (union.get(index) > 0) {
          raise(index, union.get(index));
        }
      }
    }
    if (Sketch.isDense(bytes())) {
      union.writeTo(bytes());
    }
  }

  public void makeDense() {
    if (!Sketch.isDense(bytes())) {
      registers.clear().merge(bytes());
      buffer().truncate(Sketch.HEADER_BYTES);
      buffer().extend(Dense.BYTES);
      Sketch.markDense(buffer().address());
      registers.writeTo(bytes());
    }
  }

  private boolean raiseSparse(int index, int rank) {
    long start = buffer().address();
    long end = start + buffer().size();
    long at = start + Sketch.HEADER_BYTES;
    long previous = at;
    int first = 0;
    while (end - at >= Long.BYTES) {
      long word = Memory.getLong(at);
      int narrow = Run.narrowRuns(word);
      int length;
      int bytes;
      // Apart from the next case, so that the processor need not wait for one word to load the
      // next.
      if (narrow == Long.BYTES) {
        length = Run.lengthOfFirst(Long.BYTES, word);
        bytes = Long.BYTES;
      } else if (narrow > 0) {
        length = Run.lengthOfFirst(narrow, word);
        bytes = narrow;
      } else {
        length = Run.length(Run.read(at, end));
        bytes = Run.WIDE_BYTES;
      }
      if (first + length > index) {
        break;
      }
      previous = narrow == 0 ? at : at + bytes - 1;
      first += length;
      at += bytes;
    }
    int run = Run.read(at, end);
    for (; first + Run.length(run) <= index; run = Run.read(at, end)) {
      first += Run.length(run);
      previous = at;
      at += Run.bytes(run);
    }
    if (Run.rank(run) >= rank) {
      return false;
    }
    if (trySplit(at - start, run, index - first, rank)) {
      joinNeighbours(previous - start);
      return true;
    }
    makeDense();
    return Dense.raise(bytes(), index, rank);
  }

  /// Gives one register of a run a rank of its own, unless the sketch would grow too long.
  private boolean trySplit(long offset, int run, int lengthBefore, int rank) {
    int lengthAfter = Run.length(run) - lengthBefore - 1;
    int before = Run.of(Run.rank(run), Math.max(1, lengthBefore));
    int after = Run.of(Run.rank(run), Math.max(1, lengthAfter));
    int bytes =
        (lengthBefore > 0 ? Run.bytes(before) : 0) + 1 + (lengthAfter > 0 ? Run.bytes(after) : 0);
    int growth = bytes - Run.bytes(run);
    if (growth > 0 && buffer().size() + growth > mostSparseBytes) {
      return false;
    }
    long at = resize(offset, Run.bytes(run), bytes);
    at = lengthBefore > 0 ? Run.write(at, before) : at;
    at = Run.write(at, Run.of(rank, 1));
    if (lengthAfter > 0) {
      Run.write(at, after);
    }
    return true;
  }

  private void joinNeighbours(long firstOffset) {
    long at = buffer().address() + firstOffset;
    long end = buffer().address() + buffer().size();
    for (int step = 0; step < JOINING_STEPS && at + 1 < end; step++) {
      int run = Run.read(at, end);
      int next = Memory.getUnsignedByte(at + 1);
      int rank = Run.rank(run);
      int length = Run.length(run) + Run.length(next);
      if (rank > 0 && rank == Run.rank(next) && length <= Run.LONGEST_RANKED) {
        Run.write(resize(at - buffer().address(), 2, 1), Run.of(rank, length));
        end--;
      } else {
        at += Run.bytes(run);
      }
    }
  }

  /// Makes room for `newBytes` in place of `oldBytes`, and returns their address.
  private long resize(long offset, int oldBytes, int newBytes) {
    long following = buffer().size() - offset - oldBytes;
    buffer().extend(Math.max(0, newBytes - oldBytes));
    long at = buffer().address() + offset;
    Memory.move(at + oldBytes, at + newBytes, following);
    buffer().truncate(offset + newBytes + following);
    return at;
  }

  private NativeBuffer buffer() {
    return requireNonNull(buffer);
  }
}
