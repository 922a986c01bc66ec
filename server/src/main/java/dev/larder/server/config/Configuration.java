package dev.larder.server.config;

import static java.util.Objects.requireNonNull;

import dev.larder.server.config.Setting.Kind;
import dev.larder.server.config.Setting.Trait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The settings of one server.
public final class Configuration {
  private record Hook(Runnable action, List<Setting<?>> settings) {}

  /// A setting's text once a directive is read.
  private record Reading(Directive directive, String text) {}

  private final List<SettingGroup> groups = new ArrayList<>();
  private final List<Hook> hooks = new ArrayList<>();
  private final Map<Setting<?>, UnaryOperator<List<List<String>>>> lineWriters =
      new LinkedHashMap<>();
  private final Map<String, Setting<?>> byName = new LinkedHashMap<>();
  private @Nullable Path file;

  /// The group with a title, which is new unless another declaration began it.
  public SettingGroup group(String title) {
    if (!byName.isEmpty()) {
      throw new IllegalStateException("Declare every setting before using any");
    }
    for (SettingGroup group : groups) {
      if (group.title().equals(title)) {
        return group;
      }
    }
    groups.add(new SettingGroup(title));
    return groups.getLast();
  }

  public List<SettingGroup> groups() {
    return List.copyOf(groups);
  }

  public List<Setting<?>> settings() {
    return groups.stream().flatMap(group -> group.settings().stream()).toList();
  }

  /// Finds a setting by its name or an alias, in any letter case.
  public Optional<Setting<?>> find(String name) {
    return Optional.ofNullable(byName().get(name.toLowerCase(Locale.ROOT)));
  }

  /// As [#find], for a setting that must exist.
  ///
  /// @throws IllegalArgumentException if there is no such setting
  public Setting<?> get(String name) {
    return find(name).orElseThrow(() -> new IllegalArgumentException(unknown(name)));
  }

  /// Has `action` run once for each `CONFIG SET` that changes any of the named settings, when all
  /// its values are in their fields. If it throws a [SettingException], the command fails: the old
  /// values return, and the actions that had succeeded run again.
  public void onChange(Runnable action, String... names) {
    hooks.add(new Hook(action, Stream.of(names).<Setting<?>>map(this::get).toList()));
  }

  /// As [#onChange], for a change of any setting.
  public void onAnyChange(Runnable action) {
    hooks.add(new Hook(action, settings()));
  }

  /// Has `CONFIG REWRITE` update the lines of an instruction, each of which is about what its first
  /// word names. `writer` gets the words of those that are there, and gives those that should be.
  public void onRewrite(String instruction, UnaryOperator<List<List<String>>> writer) {
    lineWriters.put(get(instruction), writer);
  }

  Optional<UnaryOperator<List<List<String>>>> lineWriter(Setting<?> instruction) {
    return Optional.ofNullable(lineWriters.get(instruction));
  }

  /// The file that the server started from.
  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }

  /// The settings that were given and have no effect.
  public List<String> givenInVain() {
    return settings().stream()
        .filter(setting -> setting.kind() == Kind.KEPT && setting.wasGiven())
        .map(Setting::name)
        .toList();
  }

  public void load(Arguments arguments) {
    load(arguments.directives());
    arguments.file().ifPresent(path -> file = path.toAbsolutePath());
  }

  /// Takes settings before the start. Every value must be well formed, but only a setting's last
  /// one is assigned, so an option can take back what a file asks for.
  ///
  /// @throws IllegalArgumentException that names the place, the cause and a remedy
  public void load(List<Directive> directives) {
    var last = new LinkedHashMap<Setting<?>, Reading>();
    for (Directive directive : directives) {
      Setting<?> setting =
          find(directive.name()).orElseThrow(() -> directive.error(unknown(directive.name())));
      Reading earlier = last.get(setting);
      blame(
          directive,
          setting,
          () -> {
            String text = directive.textAfter(earlier == null ? "" : earlier.text(), setting);
            if (setting.is(Trait.INSTRUCTION)) {
              setting.assign(text);
            } else {
              setting.normalize(text);
              last.put(setting, new Reading(directive, text));
            }
          });
    }
    last.forEach(
        (setting, reading) ->
            blame(reading.directive(), setting, () -> setting.assign(reading.text())));
  }

  /// Returns what gives a running server its present settings again.
  public Runnable remember() {
    var values = new LinkedHashMap<String, String>();
    settings().forEach(setting -> values.put(setting.name(), setting.text()));
    return () -> {
      var changed = new LinkedHashMap<>(values);
      changed.entrySet().removeIf(entry -> get(entry.getKey()).text().equals(entry.getValue()));
      change(
          changed,
          (name, reason) -> new IllegalStateException("Cannot restore " + name + ": " + reason));
    };
  }

  /// Changes all the settings of a running server, or none.
  ///
  /// @param values by name, each of a different setting
  /// @param failure makes what to throw, from the name at fault and the reason
  void change(Map<String, String> values, BiFunction<String, String, RuntimeException> failure) {
    var undo = new ArrayList<Runnable>();
    var applied = new ArrayList<Runnable>();
    var changed = new LinkedHashMap<Setting<?>, String>();
    String suspect = "";
    try {
      for (Map.Entry<String, String> entry : values.entrySet()) {
        suspect = entry.getKey();
        Setting<?> setting = get(suspect);
        String before = setting.text();
        undo.add(setting.assign(entry.getValue()));
        if (!setting.text().equals(before) || setting.is(Trait.REREAD)) {
          changed.put(setting, suspect);
        }
      }
      for (Hook hook : hooks) {
        Optional<Setting<?>> cause =
            changed.keySet().stream().filter(hook.settings()::contains).findFirst();
        if (cause.isPresent()) {
          suspect = requireNonNull(changed.get(cause.get()));
          hook.action().run();
          applied.add(hook.action());
        }
      }
    } catch (RuntimeException e) {
      undo.reversed().forEach(Runnable::run);
      applied.forEach(Runnable::run);
      throw e instanceof SettingException refusal ? failure.apply(suspect, refusal.reason()) : e;
    }
  }

  private static void blame(Directive directive, Setting<?> setting, Runnable step) {
    try {
      step.run();
    } catch (SettingException e) {
      Stream<String> values =
          setting.is(Trait.SECRET)
              ? Stream.empty()
              : directive.values().stream().map(Directive::spell);
      String line =
          Stream.concat(Stream.of(directive.name()), values).collect(Collectors.joining(" "));
      throw directive.error("'" + line + "': " + e.explanation());
    }
  }

  private String unknown(String name) {
    return ("there is no setting named '"
            + name
            + "'. "
            + Spelling.suggest(name, byName().keySet()))
        .strip();
  }

  private Map<String, Setting<?>> byName() {
    if (byName.isEmpty()) {
      for (Setting<?> setting : settings()) {
        for (String name : setting.names()) {
          if (byName.put(name, setting) != null) {
            throw new IllegalStateException("Two settings are named " + name);
          }
        }
      }
    }
    return byName;
  }
}
