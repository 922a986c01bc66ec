package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.PORT;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.choice;
import static dev.larder.server.config.Types.integer;
import static dev.larder.server.config.Types.number;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.util.List;
import java.util.Locale;

/// Where the server listens, and on how many threads.
final class NetworkGroup {
  private static final SettingType<List<String>> ADDRESSES =
      WORDS
          .requiring(addresses -> addresses.size() <= 16, "Too many bind addresses specified.")
          .shown("addresses");
  private static final SettingType<Integer> FILE_MODE =
      TEXT.requiring(
              text -> text.matches("0*[0-7]{1,3}"),
              "argument must be an octal number between 0 and 777 inclusive")
          .map(text -> Integer.parseInt(text, 8), Integer::toOctalString)
          .shown("octal mode");
  private static final SettingType<IoTransport> TRANSPORT =
      choice(List.of(IoTransport.values()), transport -> transport.name().toLowerCase(Locale.ROOT));

  private NetworkGroup() {}

  static void declare(Configuration configuration, ServerSettings server) {
    SettingGroup group = configuration.group("Network");
    group
        .obeyed(
            "port",
            PORT,
            () -> server.port,
            value -> server.port = value,
            "The TCP port; 0 for no TCP.")
        .with(FIXED);
    group
        .obeyed(
            "bind",
            ADDRESSES,
            () -> server.bind,
            value -> server.bind = value,
            "The addresses to listen on. `*` and `::*` are all of IPv4 and IPv6; one that starts"
                + " with `-` may be unavailable.")
        .with(FIXED);
    group
        .obeyed(
            "unixsocket",
            PATH,
            () -> server.unixSocket,
            value -> server.unixSocket = value,
            "A Unix socket to listen on.")
        .with(FIXED);
    group
        .obeyed(
            "unixsocketperm",
            FILE_MODE,
            () -> server.unixSocketMode,
            value -> server.unixSocketMode = value,
            "That socket's permissions; 0 leaves them to the umask.")
        .with(FIXED);
    group
        .obeyed(
            "tcp-backlog",
            NATURAL,
            () -> server.backlog,
            value -> server.backlog = value,
            "The connections that may wait to be accepted.")
        .with(FIXED);
    group.obeyed(
        "tcp-keepalive",
        NATURAL,
        () -> server.keepAliveSeconds,
        value -> server.keepAliveSeconds = value,
        "The seconds of silence before TCP probes a new client; 0 for never.");
    group
        .obeyed(
            "io-threads",
            integer(1, 128),
            () -> server.ioThreads,
            value -> server.ioThreads = value,
            "The number of event loops.")
        .with(FIXED)
        .defaultShownAs("half the cores, from 1 to 8");
    group
        .obeyed(
            "io-transport",
            TRANSPORT,
            () -> server.transport,
            value -> server.transport = value,
            "The system interface for sockets. `auto` takes the first of the others that works.")
        .with(FIXED);
    group
        .unsupported(
            "socket-mark-id", number(0, 0xFFFF_FFFFL), "0", "marking packets for a firewall")
        .with(FIXED);
  }
}
