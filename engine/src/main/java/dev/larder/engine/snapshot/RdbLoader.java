package dev.larder.engine.snapshot;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.command.CommandException;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Intake;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.ModuleId;
import dev.larder.engine.rdb.ModuleTag;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.script.Libraries;
import dev.larder.resp.Words;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads a snapshot into the keyspace, some keys at a time. It reports no change and adds no
/// effect.
public final class RdbLoader implements AutoCloseable {
  public enum Mode {
    /// Leaves out the keys that have expired.
    LIVE_KEYS,
    /// For the base of an effect stream, which will say when keys go.
    ALL_KEYS,
    /// Checks each value, and keeps none.
    CHECK
  }

  private static final Pattern MAGIC = Pattern.compile("REDIS(\\d{4})|VALKEY(\\d{3})");
  private static final int MAGIC_BYTES = 9;
  private static final int FIRST_VERSION_WITH_CHECKSUM = 5;
  private static final int BYTES_PER_SLICE = 256 << 10;
  private static final int NO_FREQUENCY = -1;
  private static final int LONGEST_PROPERTY = 256;
  private static final int MOST_PROPERTIES = 64;
  private static final String REPEATED = "a key comes twice";

  private final Rdb rdb;
  private final Keyspace keyspace;
  private final RdbInput in;
  private final Mode mode;
  private final Inventory inventory = new Inventory();
  private final NativeBuffer keyBytes = new NativeBuffer();
  private final Key key;
  private final Intake intake;
  private final NameSet checked;
  private final NativeBuffer checkedName = new NativeBuffer();
  private Database database;

  /// A check keeps to [#database] 0, whichever the file selects.
  private int selected;

  private boolean merging;

  /// Of the next key.
  private long deadline = Deadline.NONE;

  private int frequency = NO_FREQUENCY;

  RdbLoader(Rdb rdb, RdbInput in, Mode mode) {
    this.rdb = rdb;
    this.in = in;
    this.mode = mode;
    keyspace = rdb.keyspace;
    key = keyspace.newKey();
    intake = new Intake(keyspace);
    checked = new NameSet(keyspace.hasher());
    database = keyspace.database(0);
  }

  public Inventory inventory() {
    return inventory;
  }

  /// Has keys and libraries replace those of the same name, which are otherwise an error.
  public void allowMerging() {
    merging = true;
  }

  /// Loads the next keys, and tells whether there are more. The engine lock may be released between
  /// calls.
  ///
  /// @throws RdbException for what is wrong at the input's position. Some earlier keys stay.
  public boolean loadSome() {
    keyspace.beginCommand(true, false, false);
    keyspace.setNoticing(false);
    boolean more = false;
    try {
      if (inventory.version == 0) {
        readMagic();
      }
      more = readSlice();
      return more;
    } finally {
      intake.drop();
      if (!more) {
        intake.trim();
      }
      keyspace.setNoticing(true);
      keyspace.endCommand();
    }
  }

  @Override
  public void close() {
    keyBytes.close();
    checked.close();
    checkedName.close();
  }

  private boolean readSlice() {
    for (long until = in.position() + BYTES_PER_SLICE; in.position() < until; ) {
      int code = in.int8();
      if (code == Form.STRING.code()) {
        readString();
      } else if (code == Opcode.END) {
        linkStrings();
        verifyChecksum();
        return false;
      } else {
        readRecord(code);
      }
    }
    linkStrings();
    return true;
  }

  private void readMagic() {
    Matcher magic = MAGIC.matcher(in.remaining() < MAGIC_BYTES ? "" : in.raw(MAGIC_BYTES).text());
    require(magic.matches(), "it does not start as an RDB file does");
    boolean valkey = magic.group(1) == null;
    int version = Integer.parseInt(magic.group(valkey ? 2 : 1));
    require(
        version > 0 && valkey == (version >= Form.FIRST_VALKEY_VERSION),
        "the RDB version " + magic.group() + " is unknown to Larder");
    inventory.version = version;
  }

  private void readRecord(int code) {
    switch (code) {
      case Opcode.DEADLINE_MILLIS -> deadline = Math.max(0, in.int64());
      case Opcode.DEADLINE_SECONDS -> deadline = Math.max(0, in.int32() * 1000L);
      case Opcode.FREQUENCY -> frequency = in.int8();
      case Opcode.IDLE_SECONDS -> skipNumbers(1);
      case Opcode.DATABASE_SIZES -> readSizes();
      case Opcode.SLOT_SIZES -> skipNumbers(3);
      case Opcode.DATABASE -> select(in.smallNumber());
      case Opcode.PROPERTY -> readProperty();
      case Opcode.FUNCTIONS -> readLibrary();
      case Opcode.MODULE_DATA -> {
        inventory.skippedModules.add(ModuleId.of(in.number()).name());
        ModuleTag.skipAll(in);
      }
      default -> readCollection(Form.of(code, inventory.version));
    }
  }

  private void readSizes() {
    long keys = in.toExpect(in.number());
    skipNumbers(1);
    if (mode != Mode.CHECK) {
      intake.expect(database, keys);
    }
  }

  private void readString() {
    readName();
    long entry = Entry.ABSENT;
    if (keepsKey()) {
      entry = intake.add(key, in.openShortString(), deadline);
      in.readString(Entry.valueAddress(entry));
    } else {
      in.string();
    }
    finishKey(TypeCode.STRING, entry);
    if (intake.isFull()) {
      linkStrings();
    }
  }

  private void linkStrings() {
    require(intake.link(database), REPEATED);
  }

  private void readCollection(Form form) {
    linkStrings();
    readName();
    require(!database.contains(key), REPEATED);
    try {
      rdb.codec(form.type()).read(form, in, database.values(), key);
    } catch (RuntimeException e) {
      database.arrivals().discard(key);
      throw e;
    }
    long entry = database.peek(key);
    if (entry == Entry.ABSENT) {
      inventory.emptyKeys++;
      forgetKey();
    } else if (keepsKey()) {
      finishKey(Entry.type(entry), database.arrivals().setDeadline(key, entry, deadline));
    } else {
      finishKey(Entry.type(entry), Entry.ABSENT);
      database.arrivals().discard(key);
      while (keyspace.reclaimer().hasWork()) {
        keyspace.reclaimer().step();
      }
    }
  }

  private void readName() {
    Bytes name = in.string(keyBytes);
    key.moveTo(name.address(), name.length(), Key.UNHASHED);
    require(mode != Mode.CHECK || isNewToCheck(), REPEATED);
    if (merging) {
      linkStrings();
      database.arrivals().discard(key);
    }
  }

  private boolean isNewToCheck() {
    Memory.putInt(checkedName.clear().extend(Integer.BYTES), selected);
    return checked.add(checkedName.append(key.address(), key.length()).bytes());
  }

  /// Counts a key, whose entry is absent if it is not kept.
  private void finishKey(TypeCode type, long entry) {
    inventory.count(type);
    inventory.keysWithDeadline += deadline == Deadline.NONE ? 0 : 1;
    inventory.expiredKeys += hasExpired() ? 1 : 0;
    if (frequency != NO_FREQUENCY && entry != Entry.ABSENT && rdb.ranksByFrequency()) {
      database.arrivals().setHeat(entry, frequency);
    }
    forgetKey();
  }

  private void forgetKey() {
    deadline = Deadline.NONE;
    frequency = NO_FREQUENCY;
  }

  private boolean keepsKey() {
    return mode != Mode.CHECK && (!hasExpired() || keepsExpiredKeys());
  }

  private boolean hasExpired() {
    return deadline != Deadline.NONE && deadline < keyspace.now();
  }

  private boolean keepsExpiredKeys() {
    return mode == Mode.ALL_KEYS || inventory.properties.containsKey(Inventory.REPLICATION_ID);
  }

  private void select(int number) {
    selected = number;
    inventory.highestDatabase = Math.max(inventory.highestDatabase, number);
    if (mode == Mode.CHECK) {
      return;
    }
    if (number >= keyspace.databaseCount()) {
      throw new RdbException(
          "it has keys in database %d, and the setting databases is only %d"
              .formatted(number, keyspace.databaseCount()));
    }
    linkStrings();
    database = keyspace.database(number);
  }

  private void readProperty() {
    String name = in.string().text(LONGEST_PROPERTY);
    String value = in.string().text(LONGEST_PROPERTY);
    if (inventory.properties.size() < MOST_PROPERTIES) {
      inventory.properties.put(name, value);
    }
  }

  private void readLibrary() {
    String source = in.string().text();
    inventory.libraries++;
    var policy = merging ? Libraries.Policy.REPLACE : Libraries.Policy.APPEND;
    try {
      rdb.libraries.restore(List.of(source), policy, mode != Mode.CHECK);
    } catch (CommandException e) {
      String heading = source.lines().findFirst().orElse("");
      throw new RdbException(
          "the library of functions %s does not load: %s"
              .formatted(Words.quote(heading), e.reply()));
    }
  }

  private void skipNumbers(int count) {
    for (int i = 0; i < count; i++) {
      in.number();
    }
  }

  private void verifyChecksum() {
    if (inventory.version >= FIRST_VERSION_WITH_CHECKSUM) {
      long found = in.checksum();
      long stated = in.int64();
      inventory.hasChecksum = stated != 0;
      require(stated == 0 || stated == found, "its checksum does not match its content");
    }
  }
}
