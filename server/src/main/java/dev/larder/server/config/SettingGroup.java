package dev.larder.server.config;

import dev.larder.resp.Words;
import dev.larder.server.config.Setting.Kind;
import dev.larder.server.config.Setting.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// Declares the settings of one topic. Each may change while the server runs, unless it is marked
/// [Setting.Trait#FIXED].
///
/// ```java
/// SettingGroup group = configuration.group("Slow log");
/// group.obeyed("slowlog-max-len", COUNT, () -> log.length, length -> log.length = length,
///     "The most entries that the slow log keeps.");
/// ```
public final class SettingGroup {
  private static final String UNSUPPORTED = "Larder does not support ";
  private static final SettingType<List<String>> LINE =
      new SettingType<>(
          "words",
          SettingType.Shape.WORDS,
          text -> Words.split(text).orElseThrow(),
          words -> String.join(" ", words));

  private final String title;
  private final List<Setting<?>> settings = new ArrayList<>();

  SettingGroup(String title) {
    this.title = title;
  }

  /// A setting that lives in a field, whose present value is the default. The setter only stores:
  /// what must happen upon a change belongs in [Configuration#onChange].
  public <T> Setting<T> obeyed(
      String name,
      SettingType<T> type,
      Supplier<T> getter,
      Consumer<T> setter,
      String description) {
    return add(new Setting<>(name, Kind.OBEYED, type, description, getter, setter));
  }

  /// A setting that tunes something Larder does not have. Never one that promises safety or
  /// durability by itself.
  public <T> Setting<T> kept(
      String name, SettingType<T> type, String defaultText, String description) {
    var value = new AtomicReference<T>(type.parse(defaultText));
    return add(new Setting<>(name, Kind.KEPT, type, description, value::get, value::set));
  }

  /// A setting that takes only the value that asks for nothing.
  ///
  /// @param lack what any other value needs, to follow "Larder does not support"
  public <T> Setting<T> unsupported(
      String name, SettingType<T> type, String harmless, String lack) {
    T only = type.parse(harmless);
    Consumer<T> refuseOthers =
        value -> {
          if (!value.equals(only)) {
            throw new SettingException(
                UNSUPPORTED + lack,
                "To run without, remove it or set it to " + Directive.spell(harmless) + ".");
          }
        };
    String description = "Asks for " + lack + ".";
    return add(new Setting<>(name, Kind.UNSUPPORTED, type, description, () -> only, refuseOthers));
  }

  /// A line that may come many times, such as `user`. The action gets the words of each, and may
  /// throw [SettingException].
  public Setting<List<String>> instruction(
      String name, Consumer<List<String>> action, String description) {
    return obeyed(name, LINE, List::of, action, description).with(Trait.INSTRUCTION);
  }

  /// A line that is always refused.
  public Setting<List<String>> unsupportedInstruction(String name, String lack) {
    Consumer<List<String>> refuse =
        _ -> {
          throw new SettingException(UNSUPPORTED + lack, "To run without, remove the line.");
        };
    return add(new Setting<>(
            name, Kind.UNSUPPORTED, LINE, "Asks for " + lack + ".", List::of, refuse))
        .with(Trait.INSTRUCTION);
  }

  public String title() {
    return title;
  }

  public List<Setting<?>> settings() {
    return List.copyOf(settings);
  }

  private <T> Setting<T> add(Setting<T> setting) {
    settings.add(setting);
    return setting;
  }
}
