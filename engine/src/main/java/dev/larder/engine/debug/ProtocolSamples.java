package dev.larder.engine.debug;

import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import java.util.Locale;
import java.util.stream.IntStream;

/// The replies of `DEBUG PROTOCOL`, which the test suites of clients compare exactly.
final class ProtocolSamples {
  private static final int ELEMENTS = 3;

  private ProtocolSamples() {}

  static void write(String type, RespWriter reply) {
    switch (type.toLowerCase(Locale.ROOT)) {
      case "string" -> reply.bulk("Hello World");
      case "integer" -> reply.integer(12345);
      case "double" -> reply.floating(3.141);
      case "bignum" -> reply.bigNumber("1234567999999999999999999999999999999");
      case "null" -> reply.nil();
      case "array" -> {
        reply.array(ELEMENTS);
        IntStream.range(0, ELEMENTS).forEach(reply::integer);
      }
      case "set" -> {
        reply.set(ELEMENTS);
        IntStream.range(0, ELEMENTS).forEach(reply::integer);
      }
      case "map" -> map(reply);
      case "attrib" -> attribute(reply);
      case "push" -> push(reply);
      case "verbatim" -> reply.verbatim("This is a verbatim\nstring");
      case "true" -> reply.bool(true);
      case "false" -> reply.bool(false);
      default ->
          throw new CommandException(
              "Wrong protocol type name. Please use one of the following:"
                  + " string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false");
    }
  }

  private static void map(RespWriter reply) {
    reply.map(ELEMENTS);
    for (int i = 0; i < ELEMENTS; i++) {
      reply.integer(i);
      reply.bool(i == 1);
    }
  }

  private static void attribute(RespWriter reply) {
    if (reply.protocol() == 3) {
      reply.attributes(1);
      reply.bulk("key-popularity");
      reply.array(2);
      reply.bulk("key:123");
      reply.integer(90);
    }
    reply.bulk("Some real reply following the attribute");
  }

  private static void push(RespWriter reply) {
    if (reply.protocol() == 2) {
      throw new CommandException("RESP2 is not supported by this command");
    }
    reply.bulk("Some real reply following the push reply");
    reply.push(2);
    reply.bulk("server-cpu-usage");
    reply.integer(42);
  }
}
