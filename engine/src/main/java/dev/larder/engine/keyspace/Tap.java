package dev.larder.engine.keyspace;

/// Picks the uses of keys that a listener gets to see: every use of a key whose hash has none of
/// some bits, and whichever use ends a countdown. The others cost two tests.
public final class Tap {
  /// What happened to a key.
  public enum Use {
    HIT,
    MISS,
    WRITE,
    REMOVAL
  }

  /// Is called in the middle of a command, so it may read only the key and its entry's header.
  public interface Listener {
    void used(int database, Key key, Use use, long entry);
  }

  private Listener listener = (_, _, _, _) -> {};
  private long hashMask = -1;
  private long countdown = Long.MAX_VALUE;

  public void listen(Listener newListener) {
    listener = newListener;
  }

  public void pickHashesWithout(long mask) {
    hashMask = mask;
  }

  public void pickAfter(long uses) {
    countdown = uses;
  }

  public boolean isPickedByHash(Key key) {
    return (key.hash() & hashMask) == 0;
  }

  public boolean hasCountedDown() {
    return countdown <= 0;
  }

  void noteRead(int database, Key key, long entry) {
    if (--countdown <= 0 || isPickedByHash(key)) {
      listener.used(database, key, entry == Entry.ABSENT ? Use.MISS : Use.HIT, entry);
    }
  }

  void noteChange(Database database, Key key, Event event) {
    if (!event.isLapse() && (--countdown <= 0 || isPickedByHash(key))) {
      reportChange(database, key, event);
    }
  }

  /// A removal is announced while the key is still there.
  private void reportChange(Database database, Key key, Event event) {
    long entry = database.stored(key);
    if (entry == Entry.ABSENT
        || event.equals(Event.DEL)
        || event.equals(Event.RENAME_FROM)
        || event.equals(Event.MOVE_FROM)) {
      listener.used(database.number(), key, Use.REMOVAL, Entry.ABSENT);
    } else {
      listener.used(database.number(), key, Use.WRITE, entry);
    }
  }
}
