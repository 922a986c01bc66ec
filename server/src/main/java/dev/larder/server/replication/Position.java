package dev.larder.server.replication;

import dev.larder.engine.snapshot.Inventory;
import java.util.Map;
import java.util.Optional;

/// A place in a replication stream.
///
/// @param id names the stream
/// @param offset the number of bytes before the place
/// @param database the one that the stream has selected there
public record Position(String id, long offset, int database) {
  private static final String OFFSET = "repl-offset";
  private static final String DATABASE = "repl-stream-db";

  /// The place that a snapshot's properties name, if they name one.
  static Optional<Position> of(Inventory snapshot) {
    String id = snapshot.properties.getOrDefault(Inventory.REPLICATION_ID, "");
    String offset = snapshot.properties.getOrDefault(OFFSET, "");
    return id.matches(History.ID) && offset.matches("\\d{1,18}")
        ? Optional.of(new Position(id, Long.parseLong(offset), databaseOf(snapshot)))
        : Optional.empty();
  }

  static int databaseOf(Inventory snapshot) {
    String database = snapshot.properties.getOrDefault(DATABASE, "");
    return database.matches("\\d{1,9}") ? Integer.parseInt(database) : 0;
  }

  Map<String, String> asProperties() {
    return Map.of(
        Inventory.REPLICATION_ID,
        id,
        OFFSET,
        Long.toString(offset),
        DATABASE,
        Integer.toString(database));
  }
}
