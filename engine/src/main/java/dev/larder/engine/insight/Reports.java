package dev.larder.engine.insight;

import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.resp.RespWriter;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;

/// Writes reports as replies: a record is a map of its components.
final class Reports {
  private Reports() {}

  static void write(Object value, RespWriter reply) {
    switch (value) {
      case String text -> reply.bulk(text);
      case Boolean truth -> reply.bool(truth);
      case Double fraction -> reply.floating(Math.rint(fraction * 1e4) / 1e4);
      case Number whole -> reply.integer(whole.longValue());
      case EvictionPolicy policy -> reply.bulk(policy.label());
      case Enum<?> constant -> reply.bulk(constant.name().toLowerCase(Locale.ROOT));
      case List<?> list -> {
        reply.array(list.size());
        list.forEach(element -> write(element, reply));
      }
      default -> writeRecord(value, reply);
    }
  }

  private static void writeRecord(Object record, RespWriter reply) {
    RecordComponent[] components = record.getClass().getRecordComponents();
    reply.map(components.length);
    for (RecordComponent component : components) {
      reply.bulk(component.getName());
      try {
        write(component.getAccessor().invoke(record), reply);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(component + " cannot be read", e);
      }
    }
  }
}
