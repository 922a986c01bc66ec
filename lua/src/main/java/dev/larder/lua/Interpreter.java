package dev.larder.lua;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/// One Lua state, and the crossings between it and Java.
///
/// To raise an error, a host function leaves `lua_error` as the hook for its own return, and so is
/// off the stack when the error flies. Every protected call goes through here, and takes that hook
/// away again. A script is stopped in the same way, with a hook on each instruction that stays.
public final class Interpreter implements AutoCloseable {
  /// Lua nests up to 200 calls in C, and some hold a buffer of 8 KB.
  public static final long THREAD_STACK_BYTES = 8 << 20;

  static final int ALL_RESULTS = -1;

  private static final int ON_RETURN = 1 << 1;
  private static final int ON_COUNT = 1 << 3;
  private static final int INSTRUCTIONS_PER_CHECK = 5000;
  private static final int FIRST_UPVALUE = LuaStack.GLOBALS - 1;
  private static final int MEMORY_ERROR = 4;

  /// Where [#locateError] stays, at the bottom of the main stack.
  private static final int ERROR_HANDLER = 1;

  /// How a call ended.
  public enum Outcome {
    RETURNED,
    RAISED,
    OUT_OF_MEMORY,
    /// The host would not let it continue.
    STOPPED
  }

  private record Registered(String name, HostFunction function) {}

  private final List<Registered> functions = new ArrayList<>();
  private final Host host;
  private final Arena arena;
  private final long main;
  private final Heap heap;
  private final LuaStack stack;
  private final Frames frames;
  private final long dispatchStub;
  private final long hookStub;
  private final long allocatorStub;
  private boolean stopped;
  private String errorPlace = "";

  /// Starts an interpreter without any library.
  ///
  /// @throws LuaUnavailableException if Lua cannot run here
  @SuppressWarnings("MustBeClosedChecker")
  public Interpreter(Host host) {
    NativeLibrary.symbols();
    this.host = host;
    main = Api.call(Api.NEW_STATE, 0, 0);
    if (main == 0) {
      throw new OutOfMemoryError("no memory for a Lua interpreter");
    }
    arena = Arena.ofShared();
    heap = new Heap(main, host);
    stack = new LuaStack(main, heap);
    frames = new Frames(arena);
    dispatchStub = stub("dispatch", FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
    hookStub = stub("hook", FunctionDescriptor.ofVoid(JAVA_LONG));
    allocatorStub =
        stub(
            "reallocate",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    pushFunction("?", this::locateError);
    resetHook(main);
  }

  public LuaStack stack() {
    return stack;
  }

  public long usedBytes() {
    return heap.usedBytes();
  }

  /// Pushes a function, which lives as long as the interpreter.
  public void pushFunction(String name, HostFunction function) {
    Api.call(Api.PUSH_POINTER, stack.state, functions.size());
    Api.call(Api.PUSH_CLOSURE, stack.state, dispatchStub, 1);
    functions.add(new Registered(name, function));
  }

  /// Adds a function to the table on top.
  public void define(String name, HostFunction function) {
    pushFunction(name, function);
    stack.setField(name);
  }

  /// Pushes the function that source text compiles to, or else returns false and pushes why not.
  public boolean compile(long address, int length, Name chunk) {
    if (length > 0 && Memory.getByte(address) == '\033') {
      stack.pushString("attempt to load a binary chunk");
      return false;
    }
    heap.useAllocator(allocatorStub);
    try {
      return (int) Api.enter(Api.LOAD_BUFFER, main, address, length, chunk.address()) == 0;
    } finally {
      heap.usePlainAllocator();
    }
  }

  /// Pops a function and the arguments above it, calls it, and pushes its result or its error.
  public Outcome call(int arguments) {
    errorPlace = "";
    int status = callProtected(arguments, 1, ERROR_HANDLER);
    if (stopped) {
      stopped = false;
      resetHook(main);
      return Outcome.STOPPED;
    }
    return status == 0
        ? Outcome.RETURNED
        : status == MEMORY_ERROR ? Outcome.OUT_OF_MEMORY : Outcome.RAISED;
  }

  /// Where the last call failed, such as `@user_script:1`; empty if that is not known.
  public String errorPlace() {
    return errorPlace;
  }

  /// Empties the stack, and frees what a hungry script has left. For when no call is running.
  public void reset() {
    stack.setTop(ERROR_HANDLER);
    stack.trim();
    heap.tidy();
  }

  /// Asks the host whether to go on, for a host function that may have taken long.
  public void checkpoint() {
    if (!stopped && !host.mayContinue()) {
      stop(stack.state);
    }
  }

  /// Whether the script is being stopped. An outer coroutine may run on a little meanwhile.
  public boolean isStopped() {
    return stopped;
  }

  @Override
  public void close() {
    Api.enter(Api.CLOSE, main, 0, 0, 0);
    stack.close();
    arena.close();
  }

  /// `lua_pcall`, on the running coroutine.
  int callProtected(int arguments, int results, int handler) {
    long state = stack.state;
    int status;
    heap.useAllocator(allocatorStub);
    try {
      status = (int) Api.enter(Api.PCALL, state, arguments, results, handler);
    } finally {
      heap.usePlainAllocator();
    }
    if (status != 0) {
      resetHook(state);
    }
    return status;
  }

  /// Called by Lua for each host function. An exception that left it would end the process.
  @SuppressWarnings("UnusedMethod")
  private int dispatch(long state) {
    long outer = stack.state;
    stack.state = state;
    heap.usePlainAllocator();
    Registered called = functions.get((int) Api.call(Api.TO_POINTER, state, FIRST_UPVALUE));
    try {
      return called.function.call(stack);
    } catch (Throwable e) {
      pushError(called.name, asLuaError(e));
      Api.call(Api.SET_HOOK, state, Api.ERROR.address(), ON_RETURN, 0);
      return 1;
    } finally {
      heap.useAllocator(allocatorStub);
      stack.state = outer;
    }
  }

  /// Called by Lua every so many instructions.
  @SuppressWarnings("UnusedMethod")
  private void hook(long state) {
    try {
      if (heap.isCrowded()) {
        heap.usePlainAllocator();
        heap.collect();
        heap.useAllocator(allocatorStub);
      }
      resetHook(state);
      if (!stopped && !host.mayContinue()) {
        stop(state);
      }
    } catch (Throwable e) {
      host.fault(e);
      stop(state);
    }
  }

  /// Called by Lua for memory.
  @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
  private long reallocate(long context, long block, long oldBytes, long newBytes) {
    long moved = heap.reallocate(block, oldBytes, newBytes);
    if (heap.isCrowded() && !stopped) {
      // Collecting is not safe in here, but it is at the next instruction.
      Api.call(Api.SET_HOOK, main, hookStub, ON_COUNT, 1);
    }
    return moved;
  }

  private void stop(long state) {
    stopped = true;
    resetHook(state);
    resetHook(main);
  }

  private void resetHook(long state) {
    if (stopped) {
      Api.call(Api.SET_HOOK, state, Api.ERROR.address(), ON_COUNT, 1);
    } else {
      Api.call(
          Api.SET_HOOK, state, hookStub, ON_COUNT, heap.isCrowded() ? 1 : INSTRUCTIONS_PER_CHECK);
    }
  }

  private int locateError(LuaStack unused) {
    errorPlace = frames.caller(stack.state);
    return 1;
  }

  private LuaError asLuaError(Throwable cause) {
    return switch (cause) {
      case LuaError e -> e;
      case MemoryRefusedException _, OutOfMemoryError _ -> LuaError.outOfMemory();
      case StackOverflowError _ -> new LuaError("stack overflow");
      default -> {
        host.fault(cause);
        yield new LuaError("internal error; the server's log has the details");
      }
    };
  }

  private void pushError(String function, LuaError error) {
    if (error.kind == LuaError.Kind.VALUE) {
      return;
    }
    stack.setTop(0);
    Api.call(Api.WHERE, stack.state, 1);
    String message =
        error.kind == LuaError.Kind.ARGUMENT
            ? "bad argument #"
                + error.argument
                + " to '"
                + function
                + "' ("
                + error.getMessage()
                + ")"
            : error.getMessage();
    stack.pushString(stack.toText(-1) + message);
  }

  @SuppressWarnings("restricted")
  private long stub(String method, FunctionDescriptor signature) {
    try {
      MethodHandle target = MethodHandles.lookup().bind(this, method, signature.toMethodType());
      return Linker.nativeLinker().upcallStub(target, signature, arena).address();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Interpreter lacks " + method, e);
    }
  }
}
