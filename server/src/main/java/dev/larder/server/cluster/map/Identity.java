package dev.larder.server.cluster.map;

/// Who a node says that it is.
///
/// @param tenure its run id and a number, so that each start and each change of role makes a new
///   one
/// @param host the address that it announces to clients, or empty
/// @param port the port that it announces, or 0
/// @param tlsPort the one that it announces to clients that use TLS, or 0 if that is no other
/// @param hostname empty for none
public record Identity(
    String id, String tenure, String host, int port, int tlsPort, String hostname) {
  public static String tenureOf(String runId, long roleChanges) {
    return runId + "-" + roleChanges;
  }

  public boolean isOfRun(String runId) {
    return tenure.startsWith(runId + "-");
  }

  static Identity read(Line line) {
    String id = line.word();
    String tenure = line.word();
    String host = line.word();
    String[] ports = line.word().split(",", 2);
    int tlsPort = ports.length == 2 ? Integer.parseInt(ports[1]) : 0;
    return new Identity(id, tenure, host, Integer.parseInt(ports[0]), tlsPort, line.word());
  }

  String spelled() {
    return Line.spell(id, tenure, host, port + (tlsPort == 0 ? "" : "," + tlsPort), hostname);
  }
}
