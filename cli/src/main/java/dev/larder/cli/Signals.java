package dev.larder.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;

/// Takes signals from the JVM, which would exit with status 143 on `SIGTERM`, and on `SIGHUP` too.
///
/// `sun.misc.Signal` is the JDK's only way. It is reached by reflection because naming it draws a
/// compiler warning that cannot be suppressed.
final class Signals {
  private Signals() {}

  /// Ignores `SIGHUP`, and passes on the name of each `SIGTERM` or `SIGINT`, without its prefix, on
  /// a thread of its own.
  static void onTermination(Consumer<String> action) {
    handle("TERM", () -> action.accept("TERM"));
    handle("INT", () -> action.accept("INT"));
    handle("HUP", () -> {});
  }

  private static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.lookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot handle SIG" + name, e);
    }
  }
}
