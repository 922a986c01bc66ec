package dev.larder.server.console;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The files of the page.
final class Assets {
  private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist";
  private static final Pattern PATH =
      Pattern.compile("/([A-Za-z]+)(?:\\.\\w+)*\\.(html|css|js|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private Assets() {}

  static Response at(String requested) {
    String path = requested.equals("/") ? "/index.html" : requested;
    Matcher parts = PATH.matcher(path);
    try (InputStream in =
        parts.matches()
            ? Assets.class.getResourceAsStream(
                (parts.group(1).equals("uPlot") ? CHARTS : "page") + path)
            : null) {
      if (in == null) {
        throw new Refusal(404, "There is no such page");
      }
      return new Response(200, requireNonNull(TYPES.get(parts.group(2))), in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
