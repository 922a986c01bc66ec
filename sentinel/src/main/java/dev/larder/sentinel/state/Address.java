package dev.larder.sentinel.state;

import dev.larder.server.config.SettingException;
import dev.larder.server.settings.HostAndPort;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Where clients reach a server or a sentinel. The host is kept as it was given.
public record Address(String host, int port) {
  private static final Pattern SPELLING = Pattern.compile("\\[?([^\\[\\]]+)]?:(\\w+)");

  /// Throws a [SettingException] if either part is malformed.
  public static Address of(String host, String port) {
    if (!host.matches("[\\w.:%-]+")) {
      throw new SettingException("Invalid IP address or hostname specified");
    }
    return new Address(host, parsePort(port));
  }

  /// Reads `host:port`.
  public static Address parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    if (!parts.matches()) {
      throw new SettingException("'" + text + "' is not HOST:PORT");
    }
    return of(parts.group(1), parts.group(2));
  }

  public static int parsePort(String text) {
    if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > 0xFFFF) {
      throw new SettingException("Invalid port number");
    }
    return Integer.parseInt(text);
  }

  public HostAndPort asHostAndPort() {
    return new HostAndPort(host, port);
  }

  /// As events spell it.
  public String spaced() {
    return host + " " + port;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
