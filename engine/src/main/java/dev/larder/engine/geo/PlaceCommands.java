package dev.larder.engine.geo;

import static dev.larder.engine.command.AclCategory.GEO;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.sorted.Additions;
import dev.larder.engine.sorted.SortedSet;
import dev.larder.engine.sorted.SortedSetEditor;
import dev.larder.engine.sorted.SortedSets;
import dev.larder.store.LongList;
import java.util.List;

/// Commands that add places and read them by name.
public final class PlaceCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg CHANGED_KEY = Arg.key("key", RW, UPDATE);
  private static final Flag NX = Arg.flag("NX");
  private static final Flag XX = Arg.flag("XX");
  private static final Flag CH = Arg.flag("CH");
  private static final BytesArg LONGITUDE = Arg.floating("longitude");
  private static final BytesArg LATITUDE = Arg.floating("latitude");
  private static final BytesArg MEMBER = Arg.string("member");
  private static final BytesArg FROM = Arg.string("member1");
  private static final BytesArg TO = Arg.string("member2");

  private final SortedSets sets;
  private final Additions additions = new Additions();

  public PlaceCommands(SortedSets sets) {
    this.sets = sets;
  }

  public List<Command> all() {
    return List.of(
        Command.named("GEOADD")
            .args(
                CHANGED_KEY,
                optional(oneOf("condition", NX, XX)),
                optional(CH),
                repeated("data", LONGITUDE, LATITUDE, MEMBER))
            .acl(GEO)
            .flags(WRITE, DENY_OOM)
            .brief()
            .changesOnly(MEMBER)
            .since("3.2.0")
            .complexity("O(log members) for each member")
            .summary("Adds places to a sorted set, or moves them. The options are those of ZADD.")
            .handler(this::add),
        reading("GEOPOS", KEY, optional(repeated(MEMBER)))
            .looksUp(MEMBER)
            .complexity("O(1) for each member")
            .summary("Gives the longitude and latitude, or nil, of each of several places.")
            .handler(this::positions),
        reading("GEOHASH", KEY, optional(repeated(MEMBER)))
            .looksUp(MEMBER)
            .complexity("O(1) for each member")
            .summary("Gives the standard geohash, or nil, of each of several places.")
            .handler(this::hashes),
        reading("GEODIST", KEY, FROM, TO, optional(Unit.ARG))
            .looksUp(FROM)
            .complexity("O(1)")
            .summary(
                "Gives the distance between two places, by default in metres, or nil if one is"
                    + " missing.")
            .handler(this::distance));
  }

  private void add(Call call) {
    additions.reset();
    additions.allow(!call.has(XX), !call.has(NX), !call.has(NX));
    LongList scores = call.scratchList();
    for (int i = 0, count = call.count(MEMBER); i < count; i++) {
      scores.add(
          Double.doubleToRawLongBits(
              (double) Geohash.parse(call.get(LONGITUDE, i), call.get(LATITUDE, i))));
    }
    try (SortedSetEditor editor = sets.edit(call.database(), call.get(CHANGED_KEY))) {
      additions.putAll(call, editor, MEMBER, scores);
    }
    call.reply().integer(additions.count(call.has(CH)));
  }

  private static CommandBuilder reading(String name, Syntax... syntax) {
    return Command.named(name).args(syntax).acl(GEO).flags(READ_ONLY).brief().since("3.2.0");
  }

  private void positions(Call call) {
    SortedSet set = sets.read(call.database(), call.get(KEY));
    call.reply().array(call.count(MEMBER));
    for (int i = 0; i < call.count(MEMBER); i++) {
      long member = set.find(call.get(MEMBER, i));
      if (member == SortedSet.NONE) {
        call.reply().nilArray();
      } else {
        Geohash.replyWithPosition(call.reply(), set.score(member));
      }
    }
  }

  private void hashes(Call call) {
    SortedSet set = sets.read(call.database(), call.get(KEY));
    call.reply().array(call.count(MEMBER));
    for (int i = 0; i < call.count(MEMBER); i++) {
      long member = set.find(call.get(MEMBER, i));
      if (member == SortedSet.NONE) {
        call.reply().nil();
      } else {
        call.reply().bulk(Geohash.text(set.score(member), call.scratch()));
      }
    }
  }

  private void distance(Call call) {
    Unit unit = call.has(Unit.ARG) ? call.get(Unit.ARG) : Unit.M;
    SortedSet set = sets.read(call.database(), call.get(KEY));
    long from = set.find(call.get(FROM));
    long to = set.find(call.get(TO));
    if (from == SortedSet.NONE || to == SortedSet.NONE) {
      call.reply().nil();
      return;
    }
    double start = set.score(from);
    double end = set.score(to);
    unit.reply(
        call,
        Earth.distance(
            Geohash.longitude(start),
            Geohash.latitude(start),
            Geohash.longitude(end),
            Geohash.latitude(end)));
  }
}
