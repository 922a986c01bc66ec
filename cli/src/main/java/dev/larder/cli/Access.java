package dev.larder.cli;

import static java.util.Objects.requireNonNullElse;

import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.config.ByteText;
import dev.larder.server.security.ClientTls;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// How to be let in by servers, unless a URL says otherwise.
///
/// @param variable the environment's, which may hold the password
record Access(boolean tls, ClientTls files, String user, String variable) {
  static final String DEFAULT_USER = "default";

  private static final String USUAL_PORT = "6379";
  private static final int LAST_PORT = 0xFFFF;

  /// [URI] finds no host in a name with an underscore, as containers often have.
  private static final Pattern AUTHORITY =
      Pattern.compile(
          "(?:(?:(?<user>[^:]*):)?(?<password>.*)@)?(?<host>\\[.+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?");

  /// Reads a URL, or `HOST[:PORT]`. No message repeats it, since it may hold a password.
  ServerUrl toUrl(String text) {
    String url = text.contains("://") ? text : (tls ? "rediss://" : "redis://") + text;
    Matcher parts = AUTHORITY.matcher(authorityOf(url));
    if (!url.matches("rediss?://.*") || !parts.matches() || portOf(parts) > LAST_PORT) {
      throw new IllegalArgumentException(
          "The URL is not of the form redis://[[USER:]PASSWORD@]HOST[:PORT]");
    }
    String name = requireNonNullElse(parts.group("user"), "");
    String password = parts.group("password");
    return new ServerUrl(
        new HostAndPort(parts.group("host").replaceAll("[\\[\\]]", ""), portOf(parts)),
        outgoing(url.startsWith("rediss")),
        login(name.isEmpty() ? user : name, password == null ? System.getenv(variable) : password));
  }

  ServerUrl toUrl(HostAndPort address) {
    return new ServerUrl(address, outgoing(tls), login());
  }

  NodeLink.Pass pass(int timeoutMillis) {
    return new NodeLink.Pass(outgoing(tls), login(), timeoutMillis, "");
  }

  /// The user and the password, or nothing.
  List<String> login() {
    return login(user, System.getenv(variable));
  }

  private List<String> login(String name, @Nullable String password) {
    if (password == null && !name.equals(DEFAULT_USER)) {
      throw new IllegalArgumentException("--user needs its password in " + variable);
    }
    return password == null ? List.of() : List.of(ByteText.encode(name), ByteText.encode(password));
  }

  private Optional<Tls.Outgoing> outgoing(boolean wanted) {
    return wanted ? Optional.of(files.load()) : Optional.empty();
  }

  private static int portOf(Matcher parts) {
    return Integer.parseInt(requireNonNullElse(parts.group("port"), USUAL_PORT));
  }

  private static String authorityOf(String url) {
    try {
      return requireNonNullElse(new URI(url).getAuthority(), "");
    } catch (URISyntaxException e) {
      return "";
    }
  }
}
