package dev.larder.engine.info;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/// Gathers the text of `INFO` from the features that know each part.
///
/// ```java
/// info.add(InfoSection.STATS, fields -> fields.put("pubsub_channels", channels.size()));
/// ```
@SuppressWarnings("AvoidCommonTypeNames") // Named after its command.
public final class Info {
  private static final long SAMPLE_EVERY_MILLIS = 100;

  private record Part(List<String> order, List<Consumer<Fields>> sources) {}

  private final Map<InfoSection, Part> parts = new EnumMap<>(InfoSection.class);
  private final List<Rate> rates = new ArrayList<>();
  private Set<InfoSection> offered = EnumSet.complementOf(EnumSet.of(InfoSection.SENTINEL));
  private long sampledAtMillis;

  /// Adds a source of fields. It sees those of the sources before it, and may replace them.
  public void add(InfoSection section, Consumer<Fields> source) {
    part(section).sources.add(source);
  }

  /// Has `INFO` show no other sections.
  public void offer(Set<InfoSection> sections) {
    offered = sections;
  }

  /// Starts to follow a counter.
  public Rate rateOf(LongSupplier counter) {
    rates.add(new Rate(counter));
    return rates.getLast();
  }

  public void sampleRatesIfDue(long nowMillis) {
    if (Math.abs(nowMillis - sampledAtMillis) >= SAMPLE_EVERY_MILLIS) {
      sampledAtMillis = nowMillis;
      rates.forEach(rate -> rate.sample(nowMillis));
    }
  }

  public Fields read(InfoSection section) {
    var fields = new Fields();
    part(section).sources.forEach(source -> source.accept(fields));
    return fields;
  }

  String text(List<InfoSection> sections) {
    var text = new StringBuilder();
    for (InfoSection section : sections.stream().filter(offered::contains).toList()) {
      text.append(text.isEmpty() ? "# " : "\r\n# ").append(section.title()).append("\r\n");
      read(section).drainTo(text, part(section).order);
    }
    return text.toString();
  }

  private Part part(InfoSection section) {
    return parts.computeIfAbsent(section, _ -> new Part(section.fieldOrder(), new ArrayList<>()));
  }
}
