package dev.larder.cli;

import static java.util.stream.Collectors.joining;

import com.google.gson.GsonBuilder;
import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.console.Json;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `larder doctor`.
@Command(
    name = "doctor",
    description = "Says what is wrong with a running server's cache and what to do, worst first.")
final class DoctorCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int MOST_POLLS = 300;

  @Mixin HelpOption help = new HelpOption();
  @Mixin AccessOptions access = new AccessOptions();

  @Option(names = "--json", description = "Prints the findings as a JSON array.")
  boolean json;

  @Parameters(
      paramLabel = "URL",
      arity = "0..1",
      description =
          "redis://[[USER:]PASSWORD@]HOST[:PORT], or rediss:// for TLS (127.0.0.1:6379)."
              + " The password may also be in REDISCLI_AUTH.")
  String url = "127.0.0.1:6379";

  @Override
  public Integer call() {
    List<Reply> findings;
    try (RespClient client = access.read().toUrl(url).connect()) {
      findings = examine(client);
    }
    if (json) {
      var printer = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
      System.out.println(printer.toJson(Json.of(new Reply('*', null, findings))));
    } else if (findings.isEmpty()) {
      System.out.println("Nothing to report.");
    } else {
      System.out.println(findings.stream().map(DoctorCommand::describe).collect(joining("\n\n")));
    }
    return 0;
  }

  /// Advice on size and policy takes some seconds, which anything worse should not wait for.
  private static List<Reply> examine(RespClient client) {
    Reply report = ask(client, "FINDINGS");
    List<Reply> findings = report.field("findings").asList();
    if (!isPending(report)
        || findings.stream().anyMatch(each -> !text(each, "severity").equals("advice"))) {
      return findings;
    }
    for (int polls = 0; polls < MOST_POLLS && isPending(ask(client, "CURVES")); polls++) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    return ask(client, "FINDINGS").field("findings").asList();
  }

  private static Reply ask(RespClient client, String topic) {
    Reply reply = client.call("INSIGHT", topic);
    if (reply.isError()) {
      throw new IllegalArgumentException(
          reply.asText().startsWith("ERR unknown command")
              ? "This server is not Larder, and keeps no samples to examine"
              : "The server answers: " + Legible.spell(reply.asText()));
    }
    return reply;
  }

  private static boolean isPending(Reply report) {
    return text(report, "pending").equals("t");
  }

  private static String describe(Reply finding) {
    String database = text(finding, "database");
    return "%-9s %s%s\n%-9s %s"
        .formatted(
            text(finding, "severity").toUpperCase(Locale.ROOT),
            text(finding, "problem"),
            database.equals("0") ? "" : " It is in database " + database + ".",
            "",
            text(finding, "remedy"));
  }

  private static String text(Reply map, String name) {
    return Legible.spell(map.field(name).asText());
  }
}
