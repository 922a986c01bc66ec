package dev.larder.engine.command;

import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.TypeCode;
import java.util.List;
import java.util.stream.IntStream;

/// What a blocked command waits for. It runs again whenever one of its keys changes and then holds
/// the right type.
///
/// @param deadline when to give up, in Unix milliseconds, or [Suspensions#NEVER]
/// @param endsWithKey whether it also runs again when a key goes or takes another type
/// @param request the words to run
public record Wait(
    List<KeyName> keys, TypeCode type, long deadline, boolean endsWithKey, List<String> request) {
  /// For a request that waits on each occurrence of `keys`, and runs again as it is.
  public static Wait of(Call call, KeyArg keys, TypeCode type, long deadline) {
    List<String> request = call.words();
    List<KeyName> names =
        IntStream.range(0, call.count(keys))
            .mapToObj(n -> KeyName.of(call.session().database, call.get(keys, n)))
            .toList();
    return new Wait(names, type, deadline, false, request);
  }
}
