package dev.larder.engine.sort;

import static dev.larder.engine.command.AclCategory.DANGEROUS;
import static dev.larder.engine.command.AclCategory.LIST;
import static dev.larder.engine.command.AclCategory.SET;
import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.hash.HashView;
import dev.larder.engine.hash.Hashes;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.WrongTypeException;
import dev.larder.engine.list.End;
import dev.larder.engine.list.ListCursor;
import dev.larder.engine.list.ListView;
import dev.larder.engine.set.Sets;
import dev.larder.engine.set.StoredSet;
import dev.larder.engine.sorted.Scores;
import dev.larder.engine.sorted.SortedSet;
import dev.larder.engine.sorted.SortedSets;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Token;
import dev.larder.store.packed.Element;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Commands that give a collection's elements in another order.
public final class SortCommands {
  private static final Event STORED = new Event("sortstore", 'l');

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg DESTINATION = Arg.key("destination", OW, UPDATE);

  private final ListView list;
  private final StoredSet set;
  private final SortedSets sortedSets;
  private final HashView hash;
  private final Key lookedUp;
  private final Predicate<Call> mayReadAnyKey;
  private final Bytes left = new Bytes();
  private final Bytes right = new Bytes();

  public SortCommands(
      Keyspace keyspace,
      Sets sets,
      SortedSets sortedSets,
      Hashes hashes,
      Predicate<Call> mayReadAnyKey) {
    this.mayReadAnyKey = mayReadAnyKey;
    list = new ListView(keyspace.allocator());
    set = sets.newView();
    this.sortedSets = sortedSets;
    hash = hashes.newView();
    lookedUp = keyspace.newKey();
  }

  public List<Command> all() {
    return List.of(
        named("SORT")
            .args(KEY, SortRequest.syntax(optional(after("STORE", DESTINATION))))
            .flags(WRITE, DENY_OOM)
            .replayedAsChanges()
            .since("1.0.0")
            .summary(
                "Gives or stores the elements of a list, set or sorted set, ordered as numbers or"
                    + " with ALPHA as bytes. BY and GET look up other keys, with * for the"
                    + " element.")
            .handler(call -> sort(call, new SortRequest(call, true, mayReadAnyKey))),
        named("SORT_RO")
            .args(KEY, SortRequest.syntax())
            .flags(READ_ONLY)
            .since("7.0.0")
            .summary("As SORT, without STORE.")
            .handler(call -> sort(call, new SortRequest(call, false, mayReadAnyKey))));
  }

  private static CommandBuilder named(String name) {
    return Command.named(name)
        .acl(SET, SORTEDSET, LIST, DANGEROUS)
        .flags(CommandFlag.UNNAMED_KEYS)
        .complexity("O(N log N)");
  }

  private void sort(Call call, SortRequest request) {
    try (var elements = new Texts(call.settings());
        var results = new Texts(call.settings())) {
      long entry = call.database().read(call.get(KEY));
      if (entry != Entry.ABSENT) {
        collect(call, entry, request, elements);
      }
      int[] order =
          request.ordered
              ? order(call, request, elements)
              : IntStream.range(0, elements.size()).toArray();
      if (request.gets.isEmpty() && request.destinationWord == SortRequest.NO_DESTINATION) {
        call.reply().array(order.length);
        for (int index : order) {
          call.reply().bulk(elements.get(index, left));
        }
        return;
      }
      results.expect((long) order.length * request.gets.size());
      for (int index : order) {
        if (request.gets.isEmpty()) {
          results.add(elements.get(index, left));
        }
        for (Lookup get : request.gets) {
          results.add(get.find(call, elements.get(index, left), lookedUp, hash));
        }
      }
      if (request.destinationWord == SortRequest.NO_DESTINATION) {
        reply(call.reply(), results);
      } else {
        store(call, call.keyAt(request.destinationWord), results);
      }
    }
  }

  /// Copies every element, or if they keep their order only those that are wanted.
  private void collect(Call call, long entry, SortRequest request, Texts elements) {
    switch (Entry.type(entry)) {
      case LIST -> collectList(call, list.moveTo(entry), request, elements);
      case SORTED_SET -> collectSorted(sortedSets.view(entry), request, elements);
      case SET -> {
        // A set's own order differs from server to server, so it must not be stored or steer a
        // script or transaction.
        if (!request.ordered
            && (request.destinationWord != SortRequest.NO_DESTINATION || call.isNested())) {
          request.ordered = true;
          request.alphabetic = true;
          request.by = null;
        }
        LongList members = set.moveTo(entry).collectAll(call.scratchList());
        for (int i = request.firstCollected(members.size());
            i < request.endOfCollected(members.size());
            i++) {
          elements.add(set.name(members.get(i)));
        }
      }
      default -> throw new WrongTypeException();
    }
  }

  private static void collectList(Call call, ListView source, SortRequest request, Texts elements) {
    long size = source.size();
    int from = request.firstCollected(size);
    int count = request.endOfCollected(size) - from;
    if (count > 0) {
      ListCursor cursor =
          request.walksBackwards()
              ? source.cursor(size - 1 - from, End.RIGHT)
              : source.cursor(from, End.LEFT);
      for (int i = 0; i < count; i++) {
        elements.add(Element.copyText(cursor.next(), call.scratch()));
      }
    }
  }

  private static void collectSorted(SortedSet source, SortRequest request, Texts elements) {
    long size = source.size();
    int from = request.firstCollected(size);
    int count = request.endOfCollected(size) - from;
    long member =
        count > 0 ? source.at(request.walksBackwards() ? size - 1 - from : from) : SortedSet.NONE;
    for (int i = 0; i < count; i++) {
      elements.add(source.name(member));
      member = request.walksBackwards() ? source.previous(member) : source.next(member);
    }
  }

  /// The indexes of the elements that `LIMIT` keeps, in order.
  private int[] order(Call call, SortRequest request, Texts elements) {
    try (var weights = new Texts(call.settings())) {
      Lookup by = request.by;
      for (int i = 0; by != null && i < elements.size(); i++) {
        weights.add(by.find(call, elements.get(i, left), lookedUp, hash));
      }
      Texts compared = by == null ? elements : weights;
      long[] keys = new long[elements.size()];
      for (int i = 0; i < keys.length; i++) {
        Bytes text = compared.get(i, left);
        long key = request.alphabetic ? keyOfBytes(text) : Scores.orderKey(number(text));
        keys[i] = request.descending ? ~key : key;
      }
      Ordering.Rule ties = byBytes(request.alphabetic ? compared : elements);
      return Ordering.slice(
          keys,
          request.descending ? (a, b) -> ties.compare(b, a) : ties,
          request.from(keys.length),
          request.to(keys.length));
    }
  }

  private Ordering.Rule byBytes(Texts texts) {
    return (a, b) ->
        texts.has(a) && texts.has(b)
            ? texts.get(a, left).compare(texts.get(b, right))
            : Boolean.compare(texts.has(a), texts.has(b));
  }

  /// Integers in the order of the texts' first eight bytes.
  private static long keyOfBytes(Bytes text) {
    return Long.reverseBytes(Token.headOf(text)) ^ Long.MIN_VALUE;
  }

  private static double number(Bytes text) {
    return Scores.parseLeniently(
        text.address(), text.length(), "One or more scores can't be converted into double");
  }

  private void reply(RespWriter reply, Texts results) {
    reply.array(results.size());
    for (int i = 0; i < results.size(); i++) {
      reply.bulkOrNil(results.has(i) ? results.get(i, left) : null);
    }
  }

  private void store(Call call, Key key, Texts results) {
    call.reply().integer(results.size());
    if (results.size() == 0) {
      call.database().remove(key);
      return;
    }
    list.replace(call.values(), key, results.size(), i -> results.get(i, left));
    call.values().effect("DEL", key, 0);
    RespWriter effect = call.values().effect("RPUSH", key, results.size());
    for (int i = 0; effect != null && i < results.size(); i++) {
      effect.bulk(results.get(i, left));
    }
    call.values().changed(key, STORED);
  }
}
