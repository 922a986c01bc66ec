package dev.larder.engine.command;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Session;
import dev.larder.engine.keyspace.ContentPrefetcher;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyPrefetcher;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Slots;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.Requests;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// Requests from any number of sessions that run under one hold of the engine lock. Each thread has
/// its own, and fills it without the lock.
///
/// A session's requests are neighbours. If one has to wait, so do those after it.
public final class Batch implements AutoCloseable {
  /// More words than this hold more keys than are worth hashing and prefetching ahead.
  private static final int MOST_WORDS = 256;

  private final Requests requests = new Requests();
  private final @Nullable Session[] sessions = new Session[Requests.CAPACITY];
  private final @Nullable Command[] commands = new Command[Requests.CAPACITY];
  private final boolean[] deferred = new boolean[Requests.CAPACITY];
  private final long[] hashes = new long[2 * MOST_WORDS];

  /// For each key that has been hashed, its request in the high half and its word in the low.
  private final LongList keys = new LongList();

  private final Bytes name = new Bytes();
  private final NativeBuffer scratch = new NativeBuffer();
  private final KeyPrefetcher prefetcher;
  private final ContentPrefetcher contents;
  private final CommandTable table;
  private final Keyspace keyspace;
  private final Hasher hasher;
  private final Call call;
  private final Key probed;
  private final boolean nested;
  private int size;
  private int running;

  public Batch(
      CommandTable table,
      Keyspace keyspace,
      EngineSettings settings,
      RandomGenerator random,
      boolean nested) {
    this.table = table;
    this.nested = nested;
    this.keyspace = keyspace;
    hasher = keyspace.hasher();
    probed = keyspace.newKey();
    prefetcher = new KeyPrefetcher(keyspace);
    contents = new ContentPrefetcher(keyspace);
    call = new Call(this, keyspace, settings, random, scratch);
  }

  /// Where to parse the next request, before calling [#accept].
  public Requests requests() {
    return requests;
  }

  /// Takes the request just parsed as that of `session`: finds its command, and hashes its keys.
  public void accept(Session session) {
    int request = size++;
    Command command = resolve(request, session);
    sessions[request] = session;
    commands[request] = command;
    deferred[request] = false;
    if (command != null && command.accepts(requests.wordCount(request))) {
      hashKeys(request, command.grammar().keys);
      if (command.keyList().isPresent()) {
        // The key, if the list has only one. Hashing another word does no harm.
        hashKey(request, requests.firstWord(request) + requests.wordCount(request) - 2);
      }
    }
  }

  public int size() {
    return size;
  }

  public boolean isFull() {
    return size == Requests.CAPACITY || requests.totalWords() >= MOST_WORDS;
  }

  public Session session(int request) {
    return requireNonNull(sessions[request]);
  }

  /// The request's command; its container, if it names no known subcommand; or null.
  public @Nullable Command command(int request) {
    return commands[request];
  }

  /// The request as a handler sees it, until the next call of this method.
  public Call call(int request) {
    running = request;
    call.moveTo(
        session(request),
        commands[request],
        requests.firstWord(request),
        requests.wordCount(request));
    return call;
  }

  /// The bytes from the start of a request's first word to the end of its last.
  public long bytes(int request) {
    int first = requests.firstWord(request);
    int last = first + requests.wordCount(request) - 1;
    return requests.address(last) + requests.length(last) - requests.address(first);
  }

  /// The request that is being run.
  public int running() {
    return running;
  }

  /// Drops the requests after the one that is being run.
  public void cutShort() {
    size = running + 1;
  }

  /// Marks a request as not run, to be offered again later.
  public void defer(int request) {
    deferred[request] = true;
  }

  public boolean isDeferred(int request) {
    return deferred[request];
  }

  /// Whether this request, or the session's one before it, has been deferred.
  public boolean hasToWait(int request) {
    return deferred[request]
        || (request > 0 && deferred[request - 1] && session(request - 1).id == session(request).id);
  }

  /// Loads the keys' memory into the processor's cache. Needs the engine lock.
  public void prefetch() {
    for (int i = 0; i < keys.size() && !prefetcher.isFull(); i++) {
      long key = keys.get(i);
      int request = (int) (key >>> Integer.SIZE);
      prefetcher.add(keyspace.database(session(request).database), hashes[(int) key], request);
    }
    prefetcher.load();
    LongList entries = prefetcher.entries();
    for (int i = 0; i < entries.size(); i++) {
      if (Entry.ownsBlocks(entries.get(i))) {
        addLookups(prefetcher.labelOf(i), entries.get(i));
      }
    }
    contents.load();
  }

  /// Whether a request names a key that the running snapshot is not
  /// [ready][Snapshots#delaysWriteTo] to see changed.
  public boolean waitsForSnapshot(int request) {
    Database database = keyspace.database(session(request).database);
    Command command = requireNonNull(commands[request]);
    if (keyspace.snapshots().isSlicing()
        && keyspace.snapshots().welcomesEdit(entryToEdit(request))) {
      return false;
    }
    if (command.keyList().isPresent() || !command.keyOptions().isEmpty()) {
      return KeyPlace.allIn(call(request), 0, command).stream()
          .anyMatch(
              place -> keyspace.snapshots().delaysWriteTo(database, call.keyAt(place.word())));
    }
    for (KeySpec spec : command.grammar().keys) {
      int word = requests.firstWord(request) + spec.first();
      for (int left = spec.count(requests, request); left > 0; left--, word += spec.step()) {
        if (keyspace.snapshots().delaysWriteTo(database, key(word, probed))) {
          return true;
        }
      }
    }
    return false;
  }

  /// Spares a request that is about to run the wait for the rest of a large collection that is part
  /// saved, by saving the members that it may change.
  public void saveMembersFirst(int request) {
    if (keyspace.snapshots().beginEdit(entryToEdit(request))) {
      Lookups lookups = requireNonNull(requireNonNull(commands[request]).lookups());
      for (int word = lookups.last(requests.wordCount(request));
          word >= lookups.first();
          word = lookups.before(word)) {
        keyspace.snapshots().saveMember(requests.word(requests.firstWord(request) + word, name));
      }
    }
  }

  public void clear() {
    for (int i = 0; i < keys.size(); i++) {
      hashes[(int) keys.get(i)] = Key.UNHASHED;
    }
    keys.clear();
    requests.clear();
    scratch.clear();
    size = 0;
  }

  @Override
  public void close() {
    requests.close();
    scratch.close();
  }

  boolean isNested() {
    return nested;
  }

  int slotOf(int word) {
    return Slots.of(requests.address(word), requests.length(word));
  }

  Key key(int word, Key view) {
    return view.moveTo(
        requests.address(word),
        requests.length(word),
        word < hashes.length ? hashes[word] : Key.UNHASHED);
  }

  /// The entry of a request that is [CommandFlag#MEMBERWISE], or else [Entry#ABSENT].
  private long entryToEdit(int request) {
    Command command = requireNonNull(commands[request]);
    return command.is(CommandFlag.MEMBERWISE)
        ? keyspace
            .database(session(request).database)
            .stored(key(requests.firstWord(request) + command.soleKeyWord(), probed))
        : Entry.ABSENT;
  }

  private void addLookups(int request, long entry) {
    Lookups lookups = requireNonNull(commands[request]).lookups();
    if (lookups == null) {
      return;
    }
    int start = requests.firstWord(request);
    for (int word = lookups.last(requests.wordCount(request));
        word >= lookups.first() && !contents.isFull();
        word = lookups.before(word)) {
      contents.add(
          entry, hasher.hash(requests.address(start + word), requests.length(start + word)));
    }
  }

  private @Nullable Command resolve(int request, Session session) {
    int first = requests.firstWord(request);
    requests.word(first, name);
    Command command = session.replaying ? table.findDeclared(name) : table.find(name);
    if (command == null || !command.hasSubcommands() || requests.wordCount(request) == 1) {
      return command;
    }
    return Objects.requireNonNullElse(command.subcommand(requests.word(first + 1, name)), command);
  }

  private void hashKeys(int request, KeySpec[] specs) {
    for (KeySpec spec : specs) {
      int word = requests.firstWord(request) + spec.first();
      for (int left = spec.count(requests, request);
          left > 0 && word < hashes.length;
          left--, word += spec.step()) {
        hashKey(request, word);
      }
    }
  }

  private void hashKey(int request, int word) {
    if (word < hashes.length) {
      hashes[word] = hasher.hash(requests.address(word), requests.length(word));
      keys.add((long) request << Integer.SIZE | word);
    }
  }
}
