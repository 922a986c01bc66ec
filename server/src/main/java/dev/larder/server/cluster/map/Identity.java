package dev.larder.server.cluster.map;

/// Who a node says that it is.
///
/// @param tenure its run id and a number, so that each start and each change of role makes a new
///   one
/// @param host the address that it announces to clients, or empty
/// @param port the port that it announces, or 0
/// @param hostname empty for none
public record Identity(String id, String tenure, String host, int port, String hostname) {
  public static String tenureOf(String runId, long roleChanges) {
    return runId + "-" + roleChanges;
  }

  public boolean isOfRun(String runId) {
    return tenure.startsWith(runId + "-");
  }

  static Identity read(Line line) {
    return new Identity(line.word(), line.word(), line.word(), line.integer(), line.word());
  }

  String spelled() {
    return Line.spell(id, tenure, host, port, hostname);
  }
}
