package dev.larder.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/// Runs a server on a free port for the tests of a class, and of the classes nested in it. They get
/// it as a [TestLarder] parameter of a constructor or a method.
///
/// ```java
/// @EmbeddedLarder
/// class SessionsTest {
///   @Test
///   void sessionEndsAfterAnHour(TestLarder larder) {
///     var sessions = new Sessions(larder.url());
///     sessions.open("ann");
///     larder.advance(Duration.ofMinutes(61));
///     assertFalse(sessions.isOpen("ann"));
///   }
/// }
/// ```
///
/// In a Spring test, `spring.data.redis.*` points at the server, which is also a bean and lives as
/// long as the application context.
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(LarderExtension.class)
@Execution(ExecutionMode.SAME_THREAD)
public @interface EmbeddedLarder {
  /// Lines as redis.conf has them, such as `"maxmemory 16mb"`.
  String[] settings() default {};

  /// How many [replicas][TestLarder#replicas] follow the server.
  int replicas() default 0;

  /// Whether each test starts with no keys, and has its changes to the settings and the clock taken
  /// back. Connections stay open either way.
  boolean reset() default true;
}
