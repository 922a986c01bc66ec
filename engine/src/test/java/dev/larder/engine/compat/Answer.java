package dev.larder.engine.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/// What one step gave in each protocol, spelled as [Reply#toString] does.
record Answer(String resp2, String resp3) {
  private static final int LONGEST = 400;
  private static final int KEPT = 120;

  /// Runs steps on a fresh subject for each protocol. A move of the clock has empty answers.
  static List<Answer> to(List<Step> steps, Subject.Source source) {
    List<String> resp2 = replies(steps, source, 2);
    List<String> resp3 = replies(steps, source, 3);
    var answers = new ArrayList<Answer>();
    for (int i = 0; i < steps.size(); i++) {
      answers.add(new Answer(resp2.get(i), resp3.get(i)));
    }
    return answers;
  }

  /// RESP3's reply is spelled out only if it differs by more than its way to write null.
  @Override
  public String toString() {
    return resp3.equals(resp2.replace("$nil", "_nil").replace("*nil", "_nil"))
        ? shortened(resp2)
        : shortened(resp2) + "  RESP3 " + shortened(resp3);
  }

  private static List<String> replies(List<Step> steps, Subject.Source source, int protocol) {
    try (Subject subject = source.open(protocol)) {
      return steps.stream().map(step -> spelled(step.run(subject))).toList();
    }
  }

  private static String spelled(Optional<Reply> reply) {
    return reply.map(Reply::toString).orElse("");
  }

  private static String shortened(String reply) {
    if (reply.length() <= LONGEST) {
      return reply;
    }
    var checksum = new CRC32();
    checksum.update(reply.getBytes(ISO_8859_1));
    return "%s... (%d characters, CRC %08x)"
        .formatted(reply.substring(0, KEPT), reply.length(), checksum.getValue());
  }
}
