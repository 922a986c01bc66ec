package dev.larder.engine.string;

import static dev.larder.engine.command.AclCategory.STRING;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.string.CommonSubsequence.Run;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import java.util.List;

/// `LCS`, which compares two strings.
public final class LcsCommand {
  private static final KeyArg FIRST = Arg.key("key1", RO, ACCESS);
  private static final KeyArg SECOND = Arg.key("key2", RO, ACCESS);
  private static final Flag LEN = Arg.flag("LEN");
  private static final Flag IDX = Arg.flag("IDX");
  private static final Flag WITH_LENGTHS = Arg.flag("WITHMATCHLEN");
  private static final LongArg SHORTEST = Arg.integer("min-match-len");

  private static final Command LCS =
      Command.named("LCS")
          .args(
              FIRST,
              SECOND,
              optional(LEN),
              optional(IDX),
              optional(after("MINMATCHLEN", SHORTEST)),
              optional(WITH_LENGTHS))
          .acl(STRING)
          .flags(READ_ONLY)
          .since("7.0.0")
          .complexity("O(N*M/64) for strings of N and M bytes")
          .summary(
              "Gives the longest common subsequence of two strings, its length, or where its parts"
                  + " lie.")
          .handler(LcsCommand::lcs);

  public static final List<Command> ALL = List.of(LCS);

  private LcsCommand() {}

  private static void lcs(Call call) {
    Bytes first = value(call, FIRST);
    Bytes second = value(call, SECOND);
    if (call.has(LEN) && call.has(IDX)) {
      throw new CommandException("If you want both the length and indexes, please just use IDX.");
    }
    // Redis's limit, which also bounds the time taken.
    if ((first.length() + 1L) * (second.length() + 1L)
        > call.settings().longestBulkBytes / Integer.BYTES) {
      throw new CommandException(
          "Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
    }
    List<Run> runs = CommonSubsequence.of(first, second);
    if (call.has(IDX)) {
      writeRuns(call, runs);
    } else if (call.has(LEN)) {
      call.reply().integer(length(runs));
    } else {
      NativeBuffer common = call.scratch();
      runs.reversed().forEach(run -> common.append(first.address() + run.first(), run.length()));
      call.reply().bulk(common.bytes());
    }
  }

  private static Bytes value(Call call, KeyArg key) {
    long entry = call.database().read(call.get(key));
    if (entry != Entry.ABSENT && !Entry.is(entry, TypeCode.STRING)) {
      throw new CommandException("The specified keys must contain string values");
    }
    return entry == Entry.ABSENT ? new Bytes() : Entry.value(entry, new Bytes());
  }

  private static void writeRuns(Call call, List<Run> runs) {
    long shortest = call.getOr(SHORTEST, 0);
    List<Run> shown = runs.stream().filter(run -> run.length() >= shortest).toList();
    RespWriter reply = call.reply();
    reply.map(2);
    reply.bulk("matches");
    reply.array(shown.size());
    for (Run run : shown) {
      reply.array(call.has(WITH_LENGTHS) ? 3 : 2);
      writeRange(reply, run.first(), run.length());
      writeRange(reply, run.second(), run.length());
      if (call.has(WITH_LENGTHS)) {
        reply.integer(run.length());
      }
    }
    reply.bulk("len");
    reply.integer(length(runs));
  }

  private static void writeRange(RespWriter reply, long start, int length) {
    reply.array(2);
    reply.integer(start);
    reply.integer(start + length - 1);
  }

  private static long length(List<Run> runs) {
    return runs.stream().mapToLong(Run::length).sum();
  }
}
