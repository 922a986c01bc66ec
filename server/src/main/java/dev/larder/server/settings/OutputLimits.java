package dev.larder.server.settings;

import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingType;
import dev.larder.server.config.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/// A value of `client-output-buffer-limit`: limits for some classes of client. The other classes
/// keep theirs.
record OutputLimits(Map<String, OutputLimit> byClass) {
  private static final List<String> CLASSES = List.of("normal", "slave", "pubsub");
  private static final int WORDS_PER_CLASS = 4;

  static final SettingType<OutputLimits> TYPE =
      Types.WORDS
          .map(OutputLimits::parse, OutputLimits::words)
          .shaped(SettingType.Shape.LINES)
          .shown("class size size seconds ...");

  static OutputLimits of(ServerSettings server) {
    return new OutputLimits(
        Map.of(
            "normal",
            server.outputLimit,
            "slave",
            server.replicaOutputLimit,
            "pubsub",
            server.subscriberOutputLimit));
  }

  void applyTo(ServerSettings server) {
    server.outputLimit = byClass.getOrDefault("normal", server.outputLimit);
    server.replicaOutputLimit = byClass.getOrDefault("slave", server.replicaOutputLimit);
    server.subscriberOutputLimit = byClass.getOrDefault("pubsub", server.subscriberOutputLimit);
  }

  private static OutputLimits parse(List<String> words) {
    if (words.size() % WORDS_PER_CLASS != 0) {
      throw new SettingException("Wrong number of arguments in buffer limit configuration.");
    }
    var byClass = new HashMap<String, OutputLimit>();
    for (int i = 0; i < words.size(); i += WORDS_PER_CLASS) {
      String name = words.get(i).toLowerCase(Locale.ROOT).replace("replica", "slave");
      if (!CLASSES.contains(name)) {
        throw new SettingException(
            "Invalid client class specified in buffer limit configuration.",
            "The classes are normal, replica and pubsub.");
      }
      try {
        byClass.put(
            name,
            new OutputLimit(
                Types.BYTES.parse(words.get(i + 1)),
                Types.BYTES.parse(words.get(i + 2)),
                Types.COUNT.parse(words.get(i + 3))));
      } catch (SettingException e) {
        throw new SettingException(
            "Error in hard, soft or soft_seconds setting in buffer limit configuration.");
      }
    }
    return new OutputLimits(byClass);
  }

  private List<String> words() {
    var words = new ArrayList<String>();
    for (String name : CLASSES) {
      OutputLimit limit = byClass.get(name);
      if (limit != null) {
        words.add(name);
        LongStream.of(limit.hardBytes(), limit.softBytes(), limit.softSeconds())
            .forEach(number -> words.add(Long.toString(number)));
      }
    }
    return words;
  }
}
