package dev.larder.server.config;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One setting of one server. A [SettingGroup] makes it, and the methods that return it refine the
/// declaration.
public final class Setting<T> {
  /// What Larder does about a setting.
  public enum Kind {
    OBEYED,
    /// Accepted and shown by `CONFIG GET`, without effect.
    KEPT,
    /// Refused unless its value asks for nothing.
    UNSUPPORTED
  }

  public enum Trait {
    /// Cannot change while the server runs.
    FIXED,
    /// Changes only as `enable-protected-configs` allows, since it decides where files are written.
    PROTECTED,
    /// Its value stays out of errors and logs.
    SECRET,
    /// Names a file, so that setting it counts as a change even if the name is the same.
    REREAD,
    /// `CONFIG GET` shows it only when asked by its exact name.
    HIDDEN,
    /// Each line of it in a file is an instruction of its own, and `CONFIG` does not know it.
    INSTRUCTION
  }

  private final List<String> names = new ArrayList<>();
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final Kind kind;
  private final SettingType<T> type;
  private final String description;
  private final Supplier<T> getter;
  private final Consumer<T> setter;
  private T initial;
  private @Nullable String shownDefault;
  private @Nullable String given;

  Setting(
      String name,
      Kind kind,
      SettingType<T> type,
      String description,
      Supplier<T> getter,
      Consumer<T> setter) {
    names.add(name);
    this.kind = kind;
    this.type = type;
    this.description = description;
    this.getter = getter;
    this.setter = setter;
    initial = getter.get();
  }

  /// Adds an older name.
  public Setting<T> alias(String name) {
    names.add(name);
    return this;
  }

  public Setting<T> with(Trait... added) {
    traits.addAll(List.of(added));
    return this;
  }

  /// Words for the manual, where the default depends on the machine.
  public Setting<T> defaultShownAs(String words) {
    shownDefault = words;
    return this;
  }

  /// Gives a setting that was not given another default, which `CONFIG REWRITE` then leaves out.
  public void defaultTo(String text) {
    if (!wasGiven()) {
      initial = type.parse(text);
      setter.accept(initial);
    }
  }

  public String name() {
    return names.getFirst();
  }

  /// The name, then the aliases.
  public List<String> names() {
    return List.copyOf(names);
  }

  public Kind kind() {
    return kind;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public SettingType<T> type() {
    return type;
  }

  public String description() {
    return description;
  }

  public Optional<String> shownDefault() {
    return Optional.ofNullable(shownDefault);
  }

  public String defaultText() {
    return type.format(initial);
  }

  /// The value, as `CONFIG GET` shows it.
  public String text() {
    return type.format(getter.get());
  }

  /// What [#text] would be for a value that is spelled so.
  ///
  /// @throws SettingException if there is no such value
  String normalize(String text) {
    return type.format(type.parse(text));
  }

  /// The value, as a file should have it.
  String spelling() {
    return given != null
            && type.shape() == SettingType.Shape.AMOUNT
            && normalize(given).equals(text())
        ? given
        : text();
  }

  /// Takes a value, and returns what takes it back.
  Runnable assign(String text) {
    T previous = getter.get();
    String previouslyGiven = given;
    setter.accept(type.parse(text));
    given = text;
    return () -> {
      setter.accept(previous);
      given = previouslyGiven;
    };
  }

  public boolean wasGiven() {
    return given != null;
  }
}
