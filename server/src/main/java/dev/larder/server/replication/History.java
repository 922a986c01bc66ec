package dev.larder.server.replication;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.info.Fields;
import dev.larder.server.settings.ReplicationSettings;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// The stream of changes that has led to the server's data. Two servers at one offset of one stream
/// hold the same.
///
/// It is recorded only from when a replica or a primary first needs it.
final class History {
  static final String ID = "\\p{Alnum}{40}";
  static final int ID_LENGTH = 40;
  private static final String NO_ID = "0".repeat(ID_LENGTH);

  private final SecureRandom random = new SecureRandom();
  private final ReplicationSettings settings;
  private final LongSupplier oldestUnsent;
  private @Nullable Backlog backlog;
  private String id = newId();

  /// The stream that this one branched off, and the last offset that they share.
  private String parentId = NO_ID;

  private long branchOffset = -1;
  private long offsetUnrecorded;

  /// The database that a primary's stream has selected.
  int database;

  /// @param oldestUnsent gives the least offset that a replica has yet to be sent
  History(ReplicationSettings settings, LongSupplier oldestUnsent) {
    this.settings = settings;
    this.oldestUnsent = oldestUnsent;
  }

  String id() {
    return id;
  }

  long offset() {
    return backlog == null ? offsetUnrecorded : backlog.end();
  }

  boolean isRecorded() {
    return backlog != null;
  }

  Optional<Position> position() {
    return isRecorded() ? Optional.of(new Position(id, offset(), database)) : Optional.empty();
  }

  Backlog backlog() {
    return requireNonNull(backlog);
  }

  /// Whether a replica that has come so far in a stream can be sent the rest.
  boolean continues(String streamId, long offset) {
    return backlog != null
        && (streamId.equalsIgnoreCase(id)
            || (streamId.equalsIgnoreCase(parentId) && offset <= branchOffset))
        && offset >= backlog.start()
        && offset <= backlog.end();
  }

  void record() {
    if (backlog == null) {
      backlog =
          new Backlog(
              offsetUnrecorded,
              () -> Math.min(oldestUnsent.getAsLong(), offset() - settings.backlogBytes));
    }
  }

  /// Stops recording, and takes a name that nobody knows, since the data will change unrecorded.
  void forget() {
    if (backlog != null) {
      offsetUnrecorded = backlog.end();
      backlog.close();
      backlog = null;
    }
    id = newId();
    parentId = NO_ID;
    branchOffset = -1;
  }

  /// Records from the place of a snapshot that has become the data.
  void adopt(Position position) {
    forget();
    id = position.id();
    offsetUnrecorded = position.offset();
    database = position.database();
    record();
  }

  /// Goes on under another name. Those who know the old one can still catch up.
  void branch(String newId) {
    parentId = id;
    branchOffset = offset();
    id = newId;
  }

  String newId() {
    var bytes = new byte[ID_LENGTH / 2];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /// Redis gives these offsets as those of the byte that comes next, counted from 1.
  void describe(Fields fields) {
    fields.put("master_replid", id);
    fields.put("master_replid2", parentId);
    fields.put("master_repl_offset", offset());
    fields.put("second_repl_offset", branchOffset < 0 ? -1 : branchOffset + 1);
    fields.put("repl_backlog_active", isRecorded());
    fields.put("repl_backlog_size", settings.backlogBytes);
    fields.put("repl_backlog_first_byte_offset", backlog == null ? 0 : backlog.start() + 1);
    fields.put("repl_backlog_histlen", backlog == null ? 0 : backlog.end() - backlog.start());
  }
}
