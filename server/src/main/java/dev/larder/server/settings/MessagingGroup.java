package dev.larder.server.settings;

import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.TEXT;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EventClasses;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;

/// What clients are told of changes to keys.
final class MessagingGroup {
  private static final SettingType<EventClasses> EVENT_CLASSES =
      TEXT.map(MessagingGroup::parse, EventClasses::toString).shown("letters");

  private MessagingGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("Notifications and client-side caching");
    group.obeyed(
        "notify-keyspace-events",
        EVENT_CLASSES,
        () -> engine.notifiedEvents,
        value -> engine.notifiedEvents = value,
        "Which [events](messaging.md#keyspace-notifications) are published.");
    group.obeyed(
        "tracking-table-max-keys",
        COUNT,
        () -> engine.mostTrackedKeys,
        value -> engine.mostTrackedKeys = value,
        "The most keys whose readers `CLIENT TRACKING` remembers; 0 for no limit.");
  }

  private static EventClasses parse(String letters) {
    return EventClasses.parse(letters)
        .orElseThrow(
            () -> new SettingException("Invalid event class character. Use 'Ag$lshzxeKEtmdn'."));
  }
}
