package dev.larder.engine.compat;

import dev.larder.resp.Reply;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;

/// How much of a reply must be the same. Each kind rewrites a reply so that what may differ is
/// gone. Errors are always compared whole, but by [#ERROR_CODE].
enum Match {
  EXACT,
  /// The order of elements is free, at every depth. A map's pairs stay together.
  ANY_ORDER,
  /// The order of pairs is free, be they flat as in RESP2, nested, a map, or follow a cursor.
  ANY_PAIR_ORDER,
  /// Only types and the numbers of elements count.
  SHAPE,
  /// Only the outermost type counts.
  TYPE,
  /// Fractions and very long numbers are rounded to ten significant digits.
  ROUNDED,
  /// Only an error's first word counts.
  ERROR_CODE;

  private static final Pattern FRACTION = Pattern.compile("-?(\\d+\\.\\d+(e[-+]?\\d+)?|\\d{17,})");

  static Match labelled(String label) {
    return Arrays.stream(values())
        .filter(match -> match.label().equals(label))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("No match is named " + label));
  }

  /// As a row spells it, such as `~any-order`.
  String label() {
    return "~" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Reply apply(Reply reply) {
    if (reply.isError()) {
      return this == ERROR_CODE ? withText(reply, reply.asText().split(" ", 2)[0]) : reply;
    }
    return switch (this) {
      case EXACT, ERROR_CODE -> reply;
      case ANY_ORDER -> sorted(reply, reply.marker() == '%' ? 2 : 1);
      case ANY_PAIR_ORDER -> sortedPairs(reply);
      case SHAPE -> withScalars(reply, _ -> "?");
      case TYPE -> reply.isNull() ? reply : withText(reply, "?");
      case ROUNDED -> withScalars(reply, Match::rounded);
    };
  }

  private Reply sortedPairs(Reply reply) {
    List<Reply> elements = reply.elements();
    if (elements == null || elements.isEmpty()) {
      return reply;
    }
    boolean followsCursor =
        reply.marker() == '*'
            && elements.getFirst().elements() == null
            && elements.getLast().elements() != null
            && elements.size() == 2;
    if (followsCursor) {
      return withElements(reply, List.of(elements.getFirst(), sortedPairs(elements.getLast())));
    }
    return inOrder(reply, elements, elements.getFirst().elements() == null ? 2 : 1);
  }

  private Reply sorted(Reply reply, int width) {
    return reply.elements() == null
        ? reply
        : inOrder(reply, reply.asList().stream().map(this::apply).toList(), width);
  }

  private static Reply inOrder(Reply reply, List<Reply> elements, int width) {
    return withElements(
        reply,
        elements.stream()
            .gather(Gatherers.windowFixed(width))
            .sorted(Comparator.comparing(List::toString))
            .flatMap(List::stream)
            .toList());
  }

  private Reply withScalars(Reply reply, UnaryOperator<String> change) {
    if (reply.elements() != null) {
      return withElements(reply, reply.asList().stream().map(this::apply).toList());
    }
    return reply.isNull() ? reply : withText(reply, change.apply(reply.asText()));
  }

  private static String rounded(String text) {
    return FRACTION.matcher(text).matches()
        ? new BigDecimal(text, new MathContext(10)).stripTrailingZeros().toString()
        : text;
  }

  private static Reply withText(Reply reply, String text) {
    return new Reply(reply.marker(), text, null);
  }

  private static Reply withElements(Reply reply, List<Reply> elements) {
    return new Reply(reply.marker(), null, elements);
  }
}
