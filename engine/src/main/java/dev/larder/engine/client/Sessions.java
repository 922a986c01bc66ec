package dev.larder.engine.client;

import dev.larder.engine.settings.EngineSettings;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The open sessions, oldest first.
public final class Sessions {
  private final EngineSettings settings;
  private final InstantSource clock;
  private final Set<Session> open = new LinkedHashSet<>();
  private final List<PerSession<?>> features = new ArrayList<>();
  private final Suspensions suspensions;
  private final Holds holds;
  private long lastId;
  private @Nullable Session caller;

  public Sessions(EngineSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
    suspensions = new Suspensions(this);
    holds = new Holds(suspensions);
  }

  /// Makes a place in every session for a feature's state, which `release` cleans up after.
  public <T> PerSession<T> perSession(Consumer<T> release) {
    var feature = new PerSession<>(features.size(), release);
    features.add(feature);
    return feature;
  }

  public Suspensions suspensions() {
    return suspensions;
  }

  public Holds holds() {
    return holds;
  }

  public Session open(Link link) {
    var session = new Session(++lastId, link, settings, features, clock.millis());
    open.add(session);
    return session;
  }

  /// A session of the engine's own, which is no client and has the id 0.
  public Session unlisted(Link link) {
    return new Session(0, link, settings, features, clock.millis());
  }

  public void close(Session session) {
    open.remove(session);
    holds.forget(session);
    session.close();
  }

  /// The session whose request is running, with all that is nested in it. Null during upkeep.
  public @Nullable Session caller() {
    return caller;
  }

  /// Starts a request that is not nested, and returns the caller that it interrupts, as one may a
  /// long script.
  public @Nullable Session beginRequest(Session session) {
    Session interrupted = caller;
    caller = session;
    session.setAnswering(true);
    return interrupted;
  }

  public void endRequest(Session session, @Nullable Session interrupted) {
    caller = interrupted;
    session.setAnswering(false);
    session.sendHeldPushes();
  }

  public Collection<Session> all() {
    return Collections.unmodifiableSet(open);
  }
}
