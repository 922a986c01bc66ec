package dev.larder.server.console;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/// Turns replies into JSON.
public final class Json {
  private Json() {}

  /// The reply should be in RESP3, which tells maps from arrays.
  public static JsonElement of(Reply reply) {
    if (reply.isNull()) {
      return JsonNull.INSTANCE;
    }
    return switch (reply.marker()) {
      case '%' -> object(reply.asList());
      case '*', '~' -> array(reply.asList().stream().map(Json::of));
      case '#' -> new JsonPrimitive(reply.asText().equals("t"));
      case ':', ',' ->
          reply.asText().matches("-?(inf|nan)")
              ? new JsonPrimitive(reply.asText())
              : new JsonPrimitive(new BigDecimal(reply.asText()));
      default -> new JsonPrimitive(Legible.spell(reply.asText()));
    };
  }

  static JsonArray array(Stream<? extends JsonElement> elements) {
    var array = new JsonArray();
    elements.forEach(array::add);
    return array;
  }

  private static JsonObject object(List<Reply> pairs) {
    var object = new JsonObject();
    for (int i = 0; i < pairs.size(); i += 2) {
      object.add(Legible.spell(pairs.get(i).asText()), of(pairs.get(i + 1)));
    }
    return object;
  }
}
