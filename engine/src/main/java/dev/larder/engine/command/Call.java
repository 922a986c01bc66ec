package dev.larder.engine.command;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Session;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Slots;
import dev.larder.engine.keyspace.Strings;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One request as its handler sees it. The object is reused, so nothing that it returns outlives
/// the handler.
///
/// Arguments are checked as they are read, and all options when the first is, so the order of a
/// handler's reads decides which of two errors wins.
public final class Call {
  /// Words beyond these get a view of their own each time, so that a huge request leaves none
  /// behind.
  private static final int REUSED_VIEWS = 256;

  private static final int LAST_REDACTABLE_WORD = Long.SIZE - 1;

  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final RandomGenerator random;
  private final Key[] views = new Key[REUSED_VIEWS];
  private final Bindings bindings = new Bindings();
  private final NativeBuffer scratch;
  private final LongList entries = new LongList();
  private final Batch batch;

  private @Nullable Session session;
  private @Nullable Command command;
  private @Nullable Wait awaited;
  private int firstWord;
  private int wordCount;
  private int appliedWords;
  private boolean matched;
  private long redacted;
  private long otherBytes;

  Call(
      Batch batch,
      Keyspace keyspace,
      EngineSettings settings,
      RandomGenerator random,
      NativeBuffer scratch) {
    this.batch = batch;
    this.keyspace = keyspace;
    this.settings = settings;
    this.random = random;
    this.scratch = scratch;
    Arrays.setAll(views, _ -> keyspace.newKey());
  }

  void moveTo(
      Session newSession, @Nullable Command newCommand, int newFirstWord, int newWordCount) {
    session = newSession;
    command = newCommand;
    firstWord = newFirstWord;
    wordCount = newWordCount;
    appliedWords = 0;
    awaited = null;
    matched = false;
    redacted = 0;
    otherBytes = 0;
  }

  public Key get(KeyArg arg) {
    return view(wordOf(arg));
  }

  public Bytes get(BytesArg arg) {
    return view(wordOf(arg));
  }

  public long get(LongArg arg) {
    return arg.parse(view(wordOf(arg)));
  }

  public <E extends Enum<E>> E get(ChoiceArg<E> arg) {
    return arg.parse(view(wordOf(arg)));
  }

  /// The `n`th of a repeated key, from 0.
  public Key get(KeyArg arg, int n) {
    return view(bindings().word(arg, n));
  }

  public Bytes get(BytesArg arg, int n) {
    return view(bindings().word(arg, n));
  }

  public long get(LongArg arg, int n) {
    return arg.parse(view(bindings().word(arg, n)));
  }

  /// A number as it was sent, for a handler that checks it in a way of its own.
  public Bytes text(LongArg arg) {
    return view(wordOf(arg));
  }

  public long getOr(LongArg arg, long fallback) {
    return has(arg) ? get(arg) : fallback;
  }

  /// Whether an optional argument was given.
  public boolean has(Arg arg) {
    return count(arg) > 0;
  }

  /// How often a repeated argument was given. Like [#has], it is not for the leading arguments,
  /// which every request has: looking among them would slow the search for each absent option.
  public int count(Arg arg) {
    assert !command().grammar().leadsWith(arg) : "a leading argument is always given";
    return bindings().count(arg);
  }

  /// For a handler that reads none of its options.
  public void checkOptions() {
    bindings();
  }

  /// For the few commands that do not let an option be given twice.
  public void refuseRepeatedOptions() {
    if (bindings().isOptionRepeated()) {
      throw CommandException.syntax();
    }
  }

  /// Moves on to the next of the command's operations, whose values then read like any argument's.
  /// After the last it returns false, and starts over.
  public boolean nextOperation(Syntax.Operations operations) {
    return bindings().matchNext(this, operations);
  }

  /// The number of words, the command's name among them.
  public int wordCount() {
    return wordCount;
  }

  /// A word by its place, for what a declaration cannot express. Word 0 is the command's name.
  public Bytes word(int index) {
    return view(Objects.checkIndex(index, wordCount));
  }

  /// A copy of the words, which may be kept.
  public List<String> words() {
    long textBytes = IntStream.range(0, wordCount).mapToLong(i -> word(i).length()).sum();
    if (!session().isSuspended()) {
      session().requireRoomToKeep(Session.bytesToKeep(wordCount, textBytes));
    }
    return IntStream.range(0, wordCount).mapToObj(i -> word(i).text()).toList();
  }

  /// Whether it runs as a part of a transaction or a script.
  public boolean isNested() {
    return batch.isNested();
  }

  /// Whether it may wait for its reply. If not, it answers as though its time had run out.
  public boolean mayBlock() {
    return !isNested() && (!session().replaying || session().awaitsAnswers);
  }

  /// Leaves the request unanswered, to run again when its keys change. Only if it [#mayBlock].
  public void block(Wait wait) {
    awaited = wait;
  }

  /// Blocks on each occurrence of `keys` or, if it may not, answers as a time-out does.
  public void blockOrNilArray(KeyArg keys, TypeCode type, long deadline) {
    if (mayBlock()) {
      block(Wait.of(this, keys, type, deadline));
    } else {
      reply().nilArray();
    }
  }

  public @Nullable Wait awaited() {
    return awaited;
  }

  /// As [#word], for a key.
  public Key keyAt(int index) {
    return view(Objects.checkIndex(index, wordCount));
  }

  /// Visits the request's keys, but for those that are the values of options.
  public void forEachKey(Consumer<Key> action) {
    if (command().grammar().keys.length == 0) {
      command()
          .keyList()
          .ifPresent(
              list -> list.placesIn(this, 0).forEach(place -> action.accept(view(place.word()))));
    }
    for (KeySpec spec : command().grammar().keys) {
      for (int n = 0, count = spec.count(this, 0); n < count; n++) {
        action.accept(view(spec.first() + n * spec.step()));
      }
    }
  }

  /// The slot of its keys or shard channels, or [Slots#NONE] or [Slots#CROSSED].
  public int slot() {
    int word = command().soleKeyWord();
    return word > 0 ? batch.slotOf(firstWord + word) : slotOfAnyKeys(command());
  }

  private int slotOfAnyKeys(Command named) {
    int slot = Slots.NONE;
    if (named.grammar().keys.length == 0
        || !named.keyOptions().isEmpty()
        || named.keyList().isPresent()) {
      return slotOfUnusualRequest(named);
    }
    for (KeySpec spec : named.grammar().keys) {
      for (int n = 0, count = spec.count(this, 0); n < count; n++) {
        slot = Slots.join(slot, Slots.of(view(spec.first() + n * spec.step())));
      }
    }
    return slot;
  }

  private int slotOfUnusualRequest(Command named) {
    int slot = Slots.NONE;
    for (KeyPlace place : KeyPlace.allIn(this, 0, named)) {
      slot = Slots.join(slot, Slots.of(view(place.word())));
    }
    ChannelSpec channels = named.channels().orElse(null);
    if (channels != null && channels.arg().kind() == ChannelArg.Kind.SHARD_CHANNEL) {
      for (int word = channels.first(); word < channels.end(wordCount); word++) {
        slot = Slots.join(slot, Slots.of(view(word)));
      }
    }
    return slot;
  }

  /// Notes that the request has been carried out up to the `n`th of a repeated argument. If memory
  /// then runs out, that much of it enters the effect stream.
  public void markApplied(Arg arg, int n) {
    markApplied(bindings().word(arg, n) + 1);
  }

  public void markApplied(int words) {
    appliedWords = words;
  }

  public int appliedWords() {
    return appliedWords;
  }

  /// Counts work that the sizes of the request and its reply do not show, so that a
  /// [brief][CommandBuilder#brief] command is timed when it does much.
  public void addOtherBytes(long bytes) {
    otherBytes += bytes;
  }

  public long otherBytes() {
    return otherBytes;
  }

  /// Keeps a word, such as a password, out of every log.
  public void redact(int index) {
    redacted |= 1L << Math.min(index, LAST_REDACTABLE_WORD);
  }

  /// A word as a log may show it: redacted, or cut to `mostBytes`.
  public String shownWord(int index, int mostBytes) {
    if ((redacted & (1L << Math.min(index, LAST_REDACTABLE_WORD))) != 0) {
      return "(redacted)";
    }
    Bytes word = word(index);
    int more = word.length() - mostBytes;
    return word.text(mostBytes) + (more > 0 ? "... (" + more + " more bytes)" : "");
  }

  public Command command() {
    return requireNonNull(command);
  }

  public Session session() {
    return requireNonNull(session);
  }

  public RespWriter reply() {
    return session().replies;
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  /// The session's current database.
  public Database database() {
    return keyspace.database(session().database);
  }

  public Values values() {
    return database().values();
  }

  public Strings strings() {
    return database().strings();
  }

  /// The time, in Unix milliseconds.
  public long now() {
    return keyspace.now();
  }

  public EngineSettings settings() {
    return settings;
  }

  /// How long a command may make a string. What is replayed was allowed when it first ran.
  public int longestStringBytes() {
    return session().replaying
        ? Integer.MAX_VALUE
        : (int) Math.min(settings.longestBulkBytes, Integer.MAX_VALUE);
  }

  public RandomGenerator random() {
    return random;
  }

  /// An empty buffer, valid until the next call of this method.
  public NativeBuffer scratch() {
    return scratch.clear();
  }

  /// An empty list, valid until the next call of this method.
  public LongList scratchList() {
    return entries.clear();
  }

  @SuppressWarnings("ReferenceEquality")
  private int wordOf(Arg arg) {
    Grammar grammar = command().grammar();
    for (int i = 0; i < grammar.leading.length; i++) {
      if (grammar.leading[i] == arg) {
        return grammar.nameWords + i;
      }
    }
    return bindings().word(arg, 0);
  }

  private Bindings bindings() {
    if (!matched) {
      bindings.match(this, command().grammar());
      matched = true;
    }
    return bindings;
  }

  private Key view(int index) {
    return batch.key(firstWord + index, index < REUSED_VIEWS ? views[index] : keyspace.newKey());
  }
}
