package dev.larder.bench.scenario;

import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Contender;
import dev.larder.resp.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Checks that the contenders do the same work, by what they answer.
final class Replies {
  private static final int SHOWN_CHARACTERS = 200;

  private Replies() {}

  /// Ends the run unless each contender's replies are those of the first, in any order within an
  /// array.
  ///
  /// @param loose compares only the replies' types
  static void requireAlike(String what, Map<Contender, List<Reply>> replies, boolean loose) {
    var essences = new LinkedHashMap<String, String>();
    replies.forEach(
        (contender, own) ->
            essences.put(
                contender.name(),
                own.stream()
                    .map(reply -> loose ? "" + reply.marker() : inAnyOrder(reply))
                    .collect(Collectors.joining(" "))));
    if (Set.copyOf(essences.values()).size() > 1) {
      var message = new StringBuilder("The replies to " + what + " differ.");
      essences.forEach(
          (name, essence) ->
              message.append(
                  "\n"
                      + name
                      + ": "
                      + essence.substring(0, Math.min(essence.length(), SHOWN_CHARACTERS))));
      throw new BenchFailure(message.toString());
    }
  }

  private static String inAnyOrder(Reply reply) {
    List<Reply> elements = reply.elements();
    return elements == null
        ? reply.toString()
        : elements.stream().map(Replies::inAnyOrder).sorted().toList().toString();
  }
}
