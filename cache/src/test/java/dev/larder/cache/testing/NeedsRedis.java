package dev.larder.cache.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// Marks tests that need other programs: Sentinel, a Cluster or PostgreSQL. Only
/// `scripts/test-library` runs them.
@EnabledIfSystemProperty(named = TestServer.PROGRAM_PROPERTY, matches = ".+")
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
public @interface NeedsRedis {}
