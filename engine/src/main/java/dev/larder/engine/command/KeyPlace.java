package dev.larder.engine.command;

import java.util.ArrayList;
import java.util.List;

/// A word of a request that is a key.
public record KeyPlace(KeyArg arg, int word) {
  /// The keys of the request that starts at word `start` of a call, and has the right arity.
  ///
  /// Options are not parsed, so a value that looks like a [KeyOption] adds a place too many. None
  /// is missed.
  public static List<KeyPlace> allIn(Call call, int start, Command command) {
    KeyList list = command.keyList().orElse(null);
    if (list != null && list.optional() && list.isIn(call, start)) {
      return list.placesIn(call, start);
    }
    var places = new ArrayList<KeyPlace>();
    for (KeySpec spec : command.keySpecs()) {
      for (int n = 0, count = spec.count(call, start); n < count; n++) {
        places.add(new KeyPlace(spec.arg(), start + spec.first() + n * spec.step()));
      }
    }
    for (KeyOption option : command.keyOptions()) {
      for (int word = start + option.first() + 1; word < call.wordCount(); word++) {
        if (call.word(word - 1).is(option.word())) {
          places.add(new KeyPlace(option.arg(), word));
        }
      }
    }
    if (list != null) {
      places.addAll(list.placesIn(call, start));
    }
    return places;
  }
}
