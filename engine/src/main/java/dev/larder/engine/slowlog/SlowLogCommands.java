package dev.larder.engine.slowlog;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.LongArg;
import dev.larder.resp.RespWriter;
import java.util.List;

/// `SLOWLOG` and its subcommands.
public final class SlowLogCommands {
  private static final int USUAL_COUNT = 10;
  private static final LongArg COUNT =
      Arg.integer("count")
          .between(-1, Long.MAX_VALUE)
          .failingWith("count should be greater than or equal to -1");

  private final SlowLog log;

  public SlowLogCommands(SlowLog log) {
    this.log = log;
  }

  public List<Command> all() {
    return List.of(
        Command.named("SLOWLOG")
            .since("2.2.12")
            .complexity("Depends on the subcommand")
            .summary("Reads and clears the log of slow commands.")
            .subcommands(
                subcommand("GET")
                    .args(optional(COUNT))
                    .onMismatch(Command.Mismatch.SEE_HELP)
                    .complexity("O(count)")
                    .summary("Gives the newest entries: ten, count, or all for -1.")
                    .handler(this::get),
                subcommand("LEN")
                    .complexity("O(1)")
                    .summary("Counts the entries.")
                    .handler(call -> call.reply().integer(log.newestFirst().size())),
                subcommand("RESET")
                    .complexity("O(entries)")
                    .summary("Removes every entry.")
                    .handler(this::reset))
            .container());
  }

  private static CommandBuilder subcommand(String word) {
    return Command.named("SLOWLOG " + word).flags(ADMIN, LOADING, STALE).since("2.2.12");
  }

  private void get(Call call) {
    long count = call.getOr(COUNT, USUAL_COUNT);
    List<SlowLog.Item> items =
        log.newestFirst().stream().limit(count < 0 ? Long.MAX_VALUE : count).toList();
    RespWriter reply = call.reply();
    reply.array(items.size());
    for (SlowLog.Item item : items) {
      reply.array(6);
      reply.integer(item.id());
      reply.integer(item.unixSeconds());
      reply.integer(item.micros());
      reply.array(item.words().size());
      item.words().forEach(reply::bulk);
      reply.bulk(item.address());
      reply.bulk(item.clientName());
    }
  }

  private void reset(Call call) {
    log.clear();
    call.reply().ok();
  }
}
