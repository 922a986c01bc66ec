package dev.larder.engine.geo;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.sorted.Scores;
import dev.larder.engine.sorted.SortedSet;
import dev.larder.store.Bytes;

/// What a search asks for. One object serves call after call.
///
/// It reads the words by place, since Redis checks each option, against the set too, as it comes to
/// it.
final class Query {
  /// The families of commands, which differ in the options that they take.
  enum Form {
    RADIUS,
    RADIUS_STORE,
    SEARCH,
    SEARCH_STORE
  }

  enum Order {
    AS_FOUND,
    ASC,
    DESC
  }

  static final LongArg COUNT = Arg.integer("count").between(1, Long.MAX_VALUE, "COUNT must be > 0");

  /// The value of [#destinationWord] for a search that stores nothing.
  static final int NO_DESTINATION = 0;

  private static final long UNCOUNTED = 0;

  final Area area = new Area();
  Unit unit = Unit.M;
  Order order = Order.AS_FOUND;
  boolean any;
  boolean withDistance;
  boolean withHash;
  boolean withPosition;
  int destinationWord;
  boolean storesDistance;

  private long count;
  private boolean fromMember;
  private boolean fromPosition;
  private boolean byRadius;
  private boolean byBox;

  long most() {
    return count == UNCOUNTED ? Long.MAX_VALUE : count;
  }

  /// Reads a `GEORADIUS`.
  void parseAroundPosition(Call call, SortedSet set, Form form) {
    reset();
    parseOptions(call, set, form, readCircle(call, readPosition(call, 2)));
  }

  /// Reads a `GEORADIUSBYMEMBER`.
  void parseAroundMember(Call call, SortedSet set, Form form) {
    reset();
    int radiusWord = readMember(call, set, 2);
    parseOptions(call, set, form, set.size() == 0 ? radiusWord + 2 : readCircle(call, radiusWord));
  }

  void parseSearch(Call call, SortedSet set, Form form) {
    reset();
    destinationWord = form == Form.SEARCH_STORE ? 1 : NO_DESTINATION;
    parseOptions(call, set, form, form == Form.SEARCH_STORE ? 3 : 2);
  }

  private void reset() {
    order = Order.AS_FOUND;
    count = UNCOUNTED;
    destinationWord = NO_DESTINATION;
    any = withDistance = withHash = withPosition = storesDistance = false;
    fromMember = fromPosition = byRadius = byBox = false;
  }

  private void parseOptions(Call call, SortedSet set, Form form, int firstWord) {
    boolean search = form == Form.SEARCH || form == Form.SEARCH_STORE;
    for (int at = firstWord; at < call.wordCount(); ) {
      int next = search ? readAreaOption(call, set, at) : at;
      at = next > at ? next : readOption(call, form, at);
    }
    if (destinationWord != NO_DESTINATION && (withDistance || withHash || withPosition)) {
      throw new CommandException(
          (search ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS")
              + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
    }
    if (search && !fromMember && !fromPosition) {
      throw new CommandException(
          "exactly one of FROMMEMBER or FROMLONLAT can be specified for " + call.word(0));
    }
    if (search && !byRadius && !byBox) {
      throw new CommandException(
          "exactly one of BYRADIUS and BYBOX can be specified for " + call.word(0));
    }
    if (any && count == UNCOUNTED) {
      throw new CommandException("the ANY argument requires COUNT argument");
    }
    if (order == Order.AS_FOUND && count != UNCOUNTED && !any) {
      order = Order.ASC;
    }
  }

  /// Like the other `read` methods it returns the next word's place, which is `at` if it read
  /// nothing.
  private int readAreaOption(Call call, SortedSet set, int at) {
    Bytes word = call.word(at);
    int wordsAfter = call.wordCount() - at - 1;
    if (word.is("FROMMEMBER") && wordsAfter >= 1 && !fromPosition) {
      return readMember(call, set, at + 1);
    }
    if (word.is("FROMLONLAT") && wordsAfter >= 2 && !fromMember) {
      return readPosition(call, at + 1);
    }
    if (word.is("BYRADIUS") && wordsAfter >= 2 && !byBox) {
      return readCircle(call, at + 1);
    }
    return word.is("BYBOX") && wordsAfter >= 3 && !byRadius ? readBox(call, at + 1) : at;
  }

  private int readOption(Call call, Form form, int at) {
    Bytes word = call.word(at);
    boolean hasValue = at + 1 < call.wordCount();
    if (word.is("COUNT") && hasValue) {
      count = COUNT.parse(call.word(at + 1));
      return at + 2;
    }
    if (form == Form.RADIUS_STORE && hasValue && (word.is("STORE") || word.is("STOREDIST"))) {
      destinationWord = at + 1;
      storesDistance = word.is("STOREDIST");
      return at + 2;
    }
    if (word.is("WITHDIST")) {
      withDistance = true;
    } else if (word.is("WITHHASH")) {
      withHash = true;
    } else if (word.is("WITHCOORD")) {
      withPosition = true;
    } else if (word.is("ANY")) {
      any = true;
    } else if (word.is("ASC")) {
      order = Order.ASC;
    } else if (word.is("DESC")) {
      order = Order.DESC;
    } else if (form == Form.SEARCH_STORE && word.is("STOREDIST")) {
      storesDistance = true;
    } else {
      throw CommandException.syntax();
    }
    return at + 1;
  }

  private int readMember(Call call, SortedSet set, int at) {
    fromMember = true;
    if (set.size() > 0) {
      long member = set.find(call.word(at));
      if (member == SortedSet.NONE) {
        throw new CommandException("could not decode requested zset member");
      }
      area.setCentre(Geohash.longitude(set.score(member)), Geohash.latitude(set.score(member)));
    }
    return at + 1;
  }

  private int readPosition(Call call, int at) {
    fromPosition = true;
    double longitude = Scores.parse(call.word(at));
    double latitude = Scores.parse(call.word(at + 1));
    Geohash.check(longitude, latitude);
    area.setCentre(longitude, latitude);
    return at + 2;
  }

  private int readCircle(Call call, int at) {
    byRadius = true;
    double radius = Scores.parse(call.word(at), "need numeric radius");
    if (radius < 0) {
      throw new CommandException("radius cannot be negative");
    }
    unit = Unit.ARG.parse(call.word(at + 1));
    area.setCircle(radius, unit);
    return at + 2;
  }

  private int readBox(Call call, int at) {
    byBox = true;
    double width = Scores.parse(call.word(at), "need numeric width");
    double height = Scores.parse(call.word(at + 1), "need numeric height");
    if (width < 0 || height < 0) {
      throw new CommandException("height or width cannot be negative");
    }
    unit = Unit.ARG.parse(call.word(at + 2));
    area.setBox(width, height, unit);
    return at + 3;
  }
}
