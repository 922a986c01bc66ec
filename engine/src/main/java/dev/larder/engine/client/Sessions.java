package dev.larder.engine.client;

import dev.larder.engine.settings.EngineSettings;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/// The open sessions, oldest first.
public final class Sessions {
  private final EngineSettings settings;
  private final InstantSource clock;
  private final Set<Session> open = new LinkedHashSet<>();
  private long lastId;

  public Sessions(EngineSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
  }

  public Session open(Link link) {
    var session = new Session(++lastId, link, settings, clock.millis());
    open.add(session);
    return session;
  }

  public void close(Session session) {
    open.remove(session);
  }

  public Collection<Session> all() {
    return Collections.unmodifiableSet(open);
  }
}
