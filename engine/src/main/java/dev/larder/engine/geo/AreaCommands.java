package dev.larder.engine.geo;

import static dev.larder.engine.command.AclCategory.GEO;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.geo.Query.Form;
import dev.larder.engine.geo.Query.Order;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.sorted.SortedSet;
import dev.larder.engine.sorted.SortedSetBuilder;
import dev.larder.engine.sorted.SortedSets;
import dev.larder.resp.RespWriter;
import dev.larder.store.ScoredList;
import java.util.List;

/// Commands that find the places in an area.
public final class AreaCommands {
  private static final Event SEARCH_STORED = new Event("geosearchstore", 'z');
  private static final Event RADIUS_STORED = new Event("georadiusstore", 'z');

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg SOURCE = Arg.key("source", RO, ACCESS);
  private static final KeyArg DESTINATION = Arg.key("destination", OW, UPDATE);
  private static final BytesArg LONGITUDE = Arg.floating("longitude");
  private static final BytesArg LATITUDE = Arg.floating("latitude");
  private static final BytesArg MEMBER = Arg.string("member");
  private static final BytesArg RADIUS = Arg.floating("radius");

  private static final List<Syntax> AROUND_POSITION =
      List.of(KEY, LONGITUDE, LATITUDE, RADIUS, Unit.ARG);
  private static final List<Syntax> AROUND_MEMBER = List.of(KEY, MEMBER, RADIUS, Unit.ARG);
  private static final List<Syntax> AREA =
      List.of(
          oneOf("from", after("FROMMEMBER", MEMBER), after("FROMLONLAT", LONGITUDE, LATITUDE)),
          oneOf(
              "by",
              after("BYRADIUS", RADIUS, Unit.ARG),
              after("BYBOX", Arg.floating("width"), Arg.floating("height"), Unit.ARG)));
  private static final List<Syntax> CHOICE =
      List.of(
          optional(oneOf("order", Arg.flag("ASC"), Arg.flag("DESC"))),
          optional(after("COUNT", Query.COUNT)),
          optional(Arg.flag("ANY")));
  private static final List<Syntax> DETAILS =
      List.of(
          optional(Arg.flag("WITHCOORD")),
          optional(Arg.flag("WITHDIST")),
          optional(Arg.flag("WITHHASH")));
  private static final List<Syntax> STORE =
      List.of(
          optional(oneOf("store", after("STORE", DESTINATION), after("STOREDIST", DESTINATION))));

  private final SortedSets sets;
  private final Query query = new Query();

  /// The members that were found, by their distance in metres, which is negated to sort the
  /// farthest first.
  private final ScoredList found = new ScoredList();

  public AreaCommands(SortedSets sets) {
    this.sets = sets;
  }

  public List<Command> all() {
    return List.of(
        searching("GEOSEARCH", List.of(List.of(KEY), AREA, CHOICE, DETAILS))
            .flags(READ_ONLY)
            .since("6.2.0")
            .summary(
                "Gives the places in a circle or a box. COUNT keeps the nearest or, with ANY, the"
                    + " first that are found.")
            .handler(call -> search(call, KEY, Form.SEARCH)),
        searching(
                "GEOSEARCHSTORE",
                List.of(
                    List.of(DESTINATION, SOURCE),
                    AREA,
                    CHOICE,
                    List.of(optional(Arg.flag("STOREDIST")))))
            .flags(WRITE, DENY_OOM)
            .since("6.2.0")
            .summary(
                "As GEOSEARCH, but stores the places, or their distances, as a new sorted set and"
                    + " gives their number.")
            .handler(call -> search(call, SOURCE, Form.SEARCH_STORE)),
        searching("GEORADIUS", List.of(AROUND_POSITION, DETAILS, CHOICE, STORE))
            .flags(WRITE, DENY_OOM)
            .since("3.2.0")
            .summary("As GEOSEARCH, or GEOSEARCHSTORE, with FROMLONLAT and BYRADIUS.")
            .handler(call -> searchAroundPosition(call, Form.RADIUS_STORE)),
        searching("GEORADIUS_RO", List.of(AROUND_POSITION, DETAILS, CHOICE))
            .flags(READ_ONLY)
            .since("3.2.10")
            .summary("As GEORADIUS, but cannot store, and so runs on a replica.")
            .handler(call -> searchAroundPosition(call, Form.RADIUS)),
        searching("GEORADIUSBYMEMBER", List.of(AROUND_MEMBER, DETAILS, CHOICE, STORE))
            .flags(WRITE, DENY_OOM)
            .since("3.2.0")
            .summary("As GEOSEARCH, or GEOSEARCHSTORE, with FROMMEMBER and BYRADIUS.")
            .handler(call -> searchAroundMember(call, Form.RADIUS_STORE)),
        searching("GEORADIUSBYMEMBER_RO", List.of(AROUND_MEMBER, DETAILS, CHOICE))
            .flags(READ_ONLY)
            .since("3.2.10")
            .summary("As GEORADIUSBYMEMBER, but cannot store, and so runs on a replica.")
            .handler(call -> searchAroundMember(call, Form.RADIUS)));
  }

  private static CommandBuilder searching(String name, List<List<Syntax>> syntax) {
    return Command.named(name)
        .args(syntax.stream().flatMap(List::stream).toArray(Syntax[]::new))
        .acl(GEO)
        .complexity("O(log members + places near the area)");
  }

  private void search(Call call, KeyArg key, Form form) {
    SortedSet set = sets.read(call.database(), call.get(key));
    query.parseSearch(call, set, form);
    answer(call, set, SEARCH_STORED);
  }

  private void searchAroundPosition(Call call, Form form) {
    SortedSet set = sets.read(call.database(), call.get(KEY));
    query.parseAroundPosition(call, set, form);
    answer(call, set, RADIUS_STORED);
  }

  private void searchAroundMember(Call call, Form form) {
    SortedSet set = sets.read(call.database(), call.get(KEY));
    query.parseAroundMember(call, set, form);
    answer(call, set, RADIUS_STORED);
  }

  private void answer(Call call, SortedSet set, Event stored) {
    found.clear();
    if (set.size() > 0) {
      query.area.cover((least, end) -> collect(set, least, end));
    }
    if (query.order != Order.AS_FOUND) {
      found.sort(ScoredList.TieOrder.AS_ADDED);
    }
    int count = (int) Math.min(found.size(), query.most());
    if (query.destinationWord == Query.NO_DESTINATION) {
      reply(call, set, count);
    } else {
      store(call, set, count, stored);
    }
    found.clear();
  }

  /// Adds the places in the area from one run of scores, and tells whether more are wanted.
  private boolean collect(SortedSet set, long least, long end) {
    long first = set.countBelow((double) least, false);
    long member = SortedSet.NONE;
    for (long rank = first, size = set.size(); rank < size; rank++) {
      member = rank == first ? set.at(first) : set.next(member);
      double score = set.score(member);
      if (score >= (double) end) {
        break;
      }
      double distance = query.area.distanceTo(score);
      if (!Double.isNaN(distance)) {
        found.add(query.order == Order.DESC ? -distance : distance, member);
        if (query.any && found.size() == query.most()) {
          return false;
        }
      }
    }
    return true;
  }

  private void reply(Call call, SortedSet set, int count) {
    RespWriter reply = call.reply();
    int details =
        (query.withDistance ? 1 : 0) + (query.withHash ? 1 : 0) + (query.withPosition ? 1 : 0);
    reply.array(count);
    for (int i = 0; i < count; i++) {
      long member = found.item(i);
      if (details > 0) {
        reply.array(1 + details);
      }
      reply.bulk(set.name(member));
      if (query.withDistance) {
        query.unit.reply(call, Math.abs(found.score(i)));
      }
      if (query.withHash) {
        reply.integer((long) set.score(member));
      }
      if (query.withPosition) {
        Geohash.replyWithPosition(reply, set.score(member));
      }
    }
  }

  private void store(Call call, SortedSet set, int count, Event stored) {
    try (SortedSetBuilder result = sets.build()) {
      for (int i = 0; i < count; i++) {
        long member = found.item(i);
        result.add(
            set.name(member),
            query.storesDistance
                ? Math.abs(found.score(i)) / query.unit.metres
                : set.score(member));
      }
      result.store(call.database(), call.keyAt(query.destinationWord), stored);
    }
    call.reply().integer(count);
  }
}
