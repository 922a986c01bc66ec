package dev.larder.lua;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Lua's shared library, which is unpacked from its jar and loaded once for the process.
final class NativeLibrary {
  private static final NativeLibrary LOADED = load();

  private final @Nullable SymbolLookup symbols;
  private final String failure;

  private NativeLibrary(@Nullable SymbolLookup symbols, String failure) {
    this.symbols = symbols;
    this.failure = failure;
  }

  /// @throws LuaUnavailableException if the library did not load
  static SymbolLookup symbols() {
    if (LOADED.symbols == null) {
      throw new LuaUnavailableException(LOADED.failure);
    }
    return LOADED.symbols;
  }

  @SuppressWarnings("restricted")
  private static NativeLibrary load() {
    try (InputStream library = open()) {
      Path folder = Files.createTempDirectory("larder-lua");
      Path file = folder.resolve(System.mapLibraryName("lua"));
      try {
        Files.copy(library, file);
        return new NativeLibrary(SymbolLookup.libraryLookup(file, Arena.global()), "");
      } finally {
        Files.deleteIfExists(file);
        Files.delete(folder);
      }
    } catch (IOException | IllegalArgumentException e) {
      return new NativeLibrary(
          null,
          "Lua did not load ("
              + e
              + "). It needs macOS, or Linux with glibc and libstdc++, and a"
              + " java.io.tmpdir that it may write to and run from.");
    }
  }

  private static InputStream open() throws IOException {
    String processor = System.getProperty("os.arch");
    String name =
        switch (processor) {
          case "amd64", "x86_64" -> "lua5164";
          case "aarch64" -> "lua51arm64";
          default -> throw new FileNotFoundException("no build for " + processor);
        };
    String resource = System.mapLibraryName(name);
    InputStream library = NativeLibrary.class.getResourceAsStream("/" + resource);
    if (library == null) {
      throw new FileNotFoundException(resource + " is not on the class path");
    }
    return library;
  }
}
