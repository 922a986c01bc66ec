package dev.larder.engine.reference;

import dev.larder.engine.command.ChannelArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.KeyAccess;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.KeyList;
import dev.larder.engine.command.KeyOption;
import dev.larder.engine.command.KeySpec;
import dev.larder.resp.RespWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// Writes a command as `COMMAND INFO` gives it. Cluster clients route requests by this.
final class CommandInfo {
  /// The one range of keys that clients knew of before key specifications. A negative `last` counts
  /// from the end.
  private record KeyRange(int first, int last, int step) {
    static final KeyRange NONE = new KeyRange(0, 0, 0);

    static KeyRange of(List<KeySpec> specs) {
      KeyRange range = NONE;
      for (KeySpec spec : specs) {
        if (spec.extent() == KeySpec.Extent.COUNTED) {
          break;
        }
        int last = spec.extent() == KeySpec.Extent.ONE ? spec.first() : lastKey(spec);
        if (range.equals(NONE)) {
          range = new KeyRange(spec.first(), last, spec.step());
        } else if (spec.first() == range.last + 1 && spec.step() == 1) {
          range = new KeyRange(range.first, last, 1);
        }
      }
      return range;
    }
  }

  private CommandInfo() {}

  static void write(Command command, RespWriter reply) {
    // A shard channel is no key, but it is routed as one.
    Optional<KeyRange> shardChannels =
        command
            .channels()
            .filter(spec -> spec.arg().kind() == ChannelArg.Kind.SHARD_CHANNEL)
            .map(spec -> new KeyRange(spec.first(), spec.repeated() ? -1 : spec.first(), 1));
    KeyRange range = shardChannels.orElseGet(() -> KeyRange.of(command.keySpecs()));
    reply.array(10);
    reply.bulk(command.name());
    reply.integer(command.arity());
    writeSet(flags(command), reply);
    reply.integer(range.first);
    reply.integer(range.last);
    reply.integer(range.step);
    writeSet(
        command.categories().stream()
            .map(category -> "@" + category.name().toLowerCase(Locale.ROOT)),
        reply);
    writeSet(Stream.empty(), reply); // Tips for proxies.
    List<KeyOption> options = command.keyOptions();
    Optional<KeyList> list = command.keyList();
    reply.set(
        (long) command.keySpecs().size()
            + options.size()
            + (list.isPresent() || shardChannels.isPresent() ? 1 : 0));
    shardChannels.ifPresent(channels -> writeShardChannels(channels, reply));
    command.keySpecs().forEach(spec -> writeKeySpec(spec, reply));
    options.forEach(
        option ->
            writeAfterWord(option.arg(), option.word(), option.first(), List.of(0, 1, 0), reply));
    list.ifPresent(
        keys ->
            writeAfterWord(
                keys.arg(),
                keys.word(),
                keys.first(),
                List.of(-1, 1, keys.optional() ? 0 : keys.wordsPerKey()),
                reply));
    if (command.subcommands().isEmpty()) {
      reply.set(0);
    } else {
      reply.array(command.subcommands().size());
      command.subcommands().forEach(subcommand -> write(subcommand, reply));
    }
  }

  /// Redis spells `RO`, `RW`, `OW` and `RM` in capitals, and the others not.
  static void writeAccess(List<KeyAccess> access, RespWriter reply) {
    writeSet(
        access.stream()
            .sorted()
            .map(KeyAccess::name)
            .map(name -> name.length() == 2 ? name : name.toLowerCase(Locale.ROOT)),
        reply);
  }

  static void writeSet(Stream<String> words, RespWriter reply) {
    List<String> all = words.toList();
    reply.set(all.size());
    all.forEach(reply::simple);
  }

  private static Stream<String> flags(Command command) {
    boolean movable =
        command.is(CommandFlag.UNNAMED_KEYS)
            || !command.keyOptions().isEmpty()
            || command.keyList().isPresent()
            || command.keySpecs().stream()
                .anyMatch(spec -> spec.extent() == KeySpec.Extent.COUNTED);
    return Stream.concat(
        Stream.of(CommandFlag.values())
            .filter(command::is)
            .map(CommandFlag::label)
            .filter(label -> !label.isEmpty()),
        movable ? Stream.of("movablekeys") : Stream.empty());
  }

  private static void writeKeySpec(KeySpec spec, RespWriter reply) {
    boolean counted = spec.extent() == KeySpec.Extent.COUNTED;
    reply.map(3);
    reply.bulk("flags");
    writeAccess(spec.arg().access(), reply);
    reply.bulk("begin_search");
    writeSearch(
        "index", List.of("index"), List.of(counted ? spec.first() - 1 : spec.first()), reply);
    reply.bulk("find_keys");
    if (counted) {
      writeSearch(
          "keynum", List.of("keynumidx", "firstkey", "keystep"), List.of(0, 1, spec.step()), reply);
    } else {
      writeRange(List.of(lastKey(spec), spec.step(), 0), reply);
    }
  }

  private static void writeShardChannels(KeyRange channels, RespWriter reply) {
    reply.map(3);
    reply.bulk("flags");
    writeSet(Stream.of("not_key"), reply);
    reply.bulk("begin_search");
    writeSearch("index", List.of("index"), List.of(channels.first), reply);
    reply.bulk("find_keys");
    writeRange(List.of(Math.min(channels.last, 0), 1, 0), reply);
  }

  private static void writeAfterWord(
      KeyArg key, String word, int first, List<Integer> range, RespWriter reply) {
    reply.map(3);
    reply.bulk("flags");
    writeAccess(key.access(), reply);
    reply.bulk("begin_search");
    reply.map(2);
    List.of("type", "keyword", "spec").forEach(reply::bulk);
    reply.map(2);
    List.of("keyword", word, "startfrom").forEach(reply::bulk);
    reply.integer(first);
    reply.bulk("find_keys");
    writeRange(range, reply);
  }

  private static void writeRange(List<Integer> range, RespWriter reply) {
    writeSearch("range", List.of("lastkey", "keystep", "limit"), range, reply);
  }

  private static void writeSearch(
      String type, List<String> names, List<Integer> values, RespWriter reply) {
    reply.map(2);
    List.of("type", type, "spec").forEach(reply::bulk);
    reply.map(names.size());
    for (int i = 0; i < names.size(); i++) {
      reply.bulk(names.get(i));
      reply.integer(values.get(i));
    }
  }

  private static int lastKey(KeySpec spec) {
    return spec.extent() == KeySpec.Extent.ONE ? 0 : -1 - spec.wordsAfter();
  }
}
