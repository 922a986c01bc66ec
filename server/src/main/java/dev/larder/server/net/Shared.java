package dev.larder.server.net;

import dev.larder.engine.Engine;
import dev.larder.server.settings.ServerSettings;

/// What every loop and connection of one server works with.
record Shared(
    Engine engine,
    EngineLock lock,
    ServerSettings settings,
    NetworkStats stats,
    ClientLimits limits,
    System.Logger log) {}
