package dev.larder.server.console;

import dev.larder.server.settings.ConsoleSettings;
import dev.larder.server.settings.ServerSettings;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.stream.Stream;

/// Turns away requests from strangers, and those that another web page made a browser send.
final class Door {
  /// No page of another origin can make a browser send this header.
  static final String PAGE_HEADER = "X-Larder-Console";

  private Door() {}

  static void check(Request request, ServerSettings settings, boolean loginRequired) {
    // This machine is never denied, so that a block can always be undone.
    if (!request.peer().isLoopbackAddress()) {
      checkStranger(request.peer(), settings, loginRequired);
    }
    String host = request.header("Host");
    if (!isOwn(host.replaceFirst(":[0-9]+$", ""), request, settings.console)) {
      throw new Refusal(
          403, "This is not a name of the console. Add it to console-hosts if it should be.");
    }
    String origin = request.header("Origin");
    boolean isForeign =
        (!origin.isEmpty() && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host))
            || request.header("Sec-Fetch-Site").endsWith("-site");
    // A link from elsewhere may lead to the page itself, which holds no data.
    if (isForeign && !(request.path().equals("/") && origin.isEmpty())) {
      throw new Refusal(403, "Pages of other origins may not use the console");
    }
    if (!request.isReading() && request.header(PAGE_HEADER).isEmpty()) {
      throw new Refusal(403, "A change needs the header " + PAGE_HEADER);
    }
  }

  static void checkStranger(InetAddress peer, ServerSettings settings, boolean loginRequired) {
    if (settings.denies(peer)) {
      throw new Refusal(403, "This address is in deny-clients");
    }
    if (settings.protectedMode && !loginRequired) {
      throw new Refusal(
          403,
          "With no password set, only the server's own machine may connect. Set requirepass, or"
              + " turn protected-mode off.");
    }
  }

  /// Any other name may be one that a stranger's page has pointed at this address.
  private static boolean isOwn(String name, Request request, ConsoleSettings console) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
    return (literal != null
            && (literal.isLoopbackAddress()
                || literal.equals(request.exchange().getLocalAddress().getAddress())))
        || Stream.concat(Stream.of("localhost", console.bind), console.hosts.stream())
            .anyMatch(name::equalsIgnoreCase);
  }
}
