package dev.larder.server.process;

import dev.larder.engine.Engine;
import dev.larder.engine.client.ClientType;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.DelayingGate;
import dev.larder.engine.command.Traits;
import dev.larder.server.aof.AppendLog;
import dev.larder.server.snapshot.Saver;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.function.Consumer;

/// The last save, after which no command runs. Its methods need the engine lock.
public final class Shutdown implements DelayingGate {
  public static final String CALLED_OFF =
      "Not shutting down, since the data would be lost. SHUTDOWN NOSAVE stops without it.";

  private final Engine engine;
  private final Saver saver;
  private final AppendLog appendLog;
  private final System.Logger log;
  private volatile boolean begun;
  private Consumer<Boolean> listener = _ -> {};

  public Shutdown(Engine engine, Saver saver, AppendLog appendLog, System.Logger log) {
    this.appendLog = appendLog;
    this.engine = engine;
    this.saver = saver;
    this.log = log;
  }

  /// Has `newListener` hear that it has begun, and whether there is time to wait for replicas.
  public void onBegun(Consumer<Boolean> newListener) {
    listener = newListener;
  }

  /// Needs no lock.
  public boolean hasBegun() {
    return begun;
  }

  /// Saves as the words of a `SHUTDOWN` say, in lower case. The server must then be closed.
  ///
  /// @throws IOException if the save fails, and `force` is not among them. The server goes on.
  public void begin(Collection<String> words) throws IOException {
    if (begun) {
      return;
    }
    boolean wanted = words.contains("save") || (saver.hasSavePoints() && !words.contains("nosave"));
    try {
      if (wanted && engine.gates().isBusy()) {
        throw new IOException("Cannot save while a script is half done");
      }
      if (wanted && !engine.loading().isOn()) {
        saver.save();
      }
    } catch (IOException e) {
      if (!words.contains("force")) {
        throw e;
      }
      log.log(Level.WARNING, "Shutting down without a snapshot, as FORCE asks");
    }
    try {
      appendLog.makeWhole();
    } catch (IOException e) {
      if (!words.contains("force") && !words.contains("nosave")) {
        throw e;
      }
    }
    listener.accept(!words.contains("now") && !engine.gates().isBusy());
    beginUnsaved();
  }

  public void beginUnsaved() {
    listener.accept(false);
    appendLog.stop();
    saver.stop();
    begun = true;
    engine.gates().set(this, true);
  }

  @Override
  public Stage stage() {
    return Stage.PAUSE;
  }

  /// A write that ran now would be acknowledged and lost. Replicas may still say how far they are.
  @Override
  public boolean holdsBack(Call call, Traits traits) {
    return call.session().type != ClientType.REPLICA || !traits.all(CommandFlag.ALLOW_BUSY);
  }
}
