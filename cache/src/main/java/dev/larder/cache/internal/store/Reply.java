package dev.larder.cache.internal.store;

import dev.larder.cache.ServerUnavailableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/// A request that is on its way. Sending many before joining any pipelines them.
@FunctionalInterface
public interface Reply<T> {
  /// Waits for the answer.
  ///
  /// @throws ServerUnavailableException if there is none
  T join();

  /// Sends a request for every item, then hands each its answer or its failure.
  static <I, T> void pipeline(
      Collection<I> items,
      Function<I, Reply<T>> send,
      BiConsumer<I, T> onAnswer,
      Consumer<I> onFailure) {
    var replies = new ArrayList<Map.Entry<I, Reply<T>>>(items.size());
    for (I item : items) {
      try {
        replies.add(Map.entry(item, send.apply(item)));
      } catch (ServerUnavailableException e) {
        onFailure.accept(item);
      }
    }
    for (var reply : replies) {
      try {
        onAnswer.accept(reply.getKey(), reply.getValue().join());
      } catch (ServerUnavailableException e) {
        onFailure.accept(reply.getKey());
      }
    }
  }
}
