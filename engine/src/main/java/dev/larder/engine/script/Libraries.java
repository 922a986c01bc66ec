package dev.larder.engine.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The loaded libraries of functions. A snapshot keeps their [#sources], and [#restore] takes them
/// back. Sources have a character for each byte.
public final class Libraries implements AutoCloseable {
  /// What becomes of the libraries that are there when others are added.
  public enum Policy {
    /// They go.
    FLUSH,
    /// They stay, and a name that is taken is an error.
    APPEND,
    /// Those of the same name go.
    REPLACE
  }

  private final Map<String, Library> byName = new LinkedHashMap<>();
  private final Map<String, Script> functions = new HashMap<>();
  private final LibraryLoader loader;

  Libraries(LibraryLoader loader) {
    this.loader = loader;
  }

  public List<String> sources() {
    return byName.values().stream().map(Library::source).toList();
  }

  /// Loads all of the sources or none. It puts nothing in the effect stream: a command that calls
  /// it also calls [dev.larder.engine.keyspace.Keyspace#countOtherChange].
  ///
  /// @param trusted whether they come from the server's own files or its primary, and so may take
  ///   any time to load
  /// @throws CommandException if one is not a library, or a name is taken
  public void restore(List<String> sources, Policy policy, boolean trusted) {
    var added = new ArrayList<Library>();
    try (var buffer = new NativeBuffer()) {
      for (String source : sources) {
        added.add(
            compile(buffer.clear().append(source.getBytes(ISO_8859_1)).bytes(), policy, trusted));
      }
      checkNames(added, policy);
    } catch (RuntimeException e) {
      added.forEach(library -> loader.release(library.members()));
      throw e;
    }
    (policy == Policy.FLUSH ? List.copyOf(byName.values()) : added)
        .forEach(library -> delete(library.name()));
    for (Library library : added) {
      byName.put(library.name(), library);
      library.members().forEach(member -> functions.put(member.key(), member.function()));
    }
  }

  /// Removes every library.
  @Override
  public void close() {
    byName.clear();
    functions.clear();
    machine().close();
  }

  Machine machine() {
    return loader.machine();
  }

  Collection<Library> all() {
    return byName.values();
  }

  int functionCount() {
    return functions.size();
  }

  @Nullable Script find(Bytes name) {
    return functions.get(name.text().toLowerCase(Locale.ROOT));
  }

  /// As [#restore] for one library, whose name it returns. Only here does Redis quote a taken name.
  String load(Bytes source, Policy policy, boolean trusted) {
    String name = checkedName(Shebang.ofLibrary(source));
    if (policy == Policy.APPEND && byName.containsKey(name)) {
      throw taken("'" + name + "'");
    }
    restore(List.of(source.text()), policy, trusted);
    return name;
  }

  /// Tells whether there was such a library.
  boolean delete(String name) {
    Library library = byName.remove(name);
    if (library != null) {
      library.members().forEach(member -> functions.remove(member.key()));
      loader.release(library.members());
    }
    return library != null;
  }

  private Library compile(Bytes source, Policy policy, boolean trusted) {
    Shebang shebang = Shebang.ofLibrary(source);
    String name = checkedName(shebang);
    if (policy == Policy.APPEND && byName.containsKey(name)) {
      throw taken(name);
    }
    return loader.load(name, source, shebang, !trusted);
  }

  private static String checkedName(Shebang shebang) {
    String name = shebang.libraryName();
    Registrar.checkName(name);
    if (!shebang.engine().equalsIgnoreCase("lua")) {
      throw new CommandException("Engine '" + shebang.engine() + "' not found");
    }
    return name;
  }

  private void checkNames(List<Library> added, Policy policy) {
    var names = new HashSet<String>();
    var freed = new HashSet<String>();
    for (Library library : added) {
      if (!names.add(library.name())) {
        throw taken(library.name());
      }
      Library replaced = byName.get(library.name());
      if (replaced != null) {
        replaced.members().forEach(member -> freed.add(member.key()));
      }
    }
    var claimed = new HashSet<String>();
    for (Library library : added) {
      for (Library.Member member : library.members()) {
        boolean stays =
            policy != Policy.FLUSH
                && functions.containsKey(member.key())
                && !freed.contains(member.key());
        if (stays || !claimed.add(member.key())) {
          throw new CommandException("Function " + member.function().name() + " already exists");
        }
      }
    }
  }

  private static CommandException taken(String library) {
    return new CommandException("Library " + library + " already exists");
  }
}
