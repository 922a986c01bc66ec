package dev.larder.engine.client;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// What one feature keeps for each session that uses it. Get one from [Sessions#perSession].
public final class PerSession<T> {
  private final int index;
  private final Consumer<T> release;

  PerSession(int index, Consumer<T> release) {
    this.index = index;
    this.release = release;
  }

  @SuppressWarnings("unchecked")
  public @Nullable T get(Session session) {
    return index < session.attachments.length ? (T) session.attachments[index] : null;
  }

  public T getOrCreate(Session session, Function<Session, T> create) {
    T state = get(session);
    if (state == null) {
      state = create.apply(session);
      if (index >= session.attachments.length) {
        session.attachments = Arrays.copyOf(session.attachments, index + 1);
      }
      session.attachments[index] = state;
    }
    return state;
  }

  /// Releases a session's state, if it has any. Resetting or closing the session does so too.
  public void release(Session session) {
    T state = get(session);
    if (state != null) {
      session.attachments[index] = null;
      release.accept(state);
    }
  }
}
