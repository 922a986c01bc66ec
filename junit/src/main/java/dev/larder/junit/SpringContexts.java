package dev.larder.junit;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertyResolver;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.junit.jupiter.SpringExtension;
import org.springframework.util.StringUtils;

/// Gives the application context of a test with [EmbeddedLarder] its server. The context owns it,
/// since Spring keeps a context, with its connections, for later test classes.
final class SpringContexts implements ContextCustomizerFactory {
  private static final String NAME = "testLarder";

  /// Spring prefers these to a URL, so the test would reach the servers that they name.
  private static final List<String> OUTRANKING =
      List.of(
          "spring.data.redis.sentinel.master",
          "spring.data.redis.cluster.nodes",
          "spring.data.redis.masterreplica.nodes");

  /// Spring shares a context among the classes whose customizers are equal.
  private record Customizer(List<String> settings, int replicas) implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      refuseOtherServers(context.getEnvironment());
      TestLarder larder = TestLarder.startWithReplicas(replicas, settings.toArray(String[]::new));
      var beans = (DefaultSingletonBeanRegistry) context.getBeanFactory();
      beans.registerSingleton(NAME, larder);
      // The first to be registered is the last to be closed, after the server's clients.
      beans.registerDisposableBean(NAME, larder::close);
      // An application's own URL would outrank a host and a port.
      Map<String, Object> properties =
          Map.of(
              "spring.data.redis.url", larder.url(),
              "spring.data.redis.host", larder.host(),
              "spring.data.redis.port", larder.port());
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(new MapPropertySource(NAME, properties));
    }
  }

  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
    EmbeddedLarder annotation =
        TestContextAnnotationUtils.findMergedAnnotation(testClass, EmbeddedLarder.class);
    return annotation == null
        ? null
        : new Customizer(List.of(annotation.settings()), annotation.replicas());
  }

  private static void refuseOtherServers(PropertyResolver properties) {
    for (String name : OUTRANKING) {
      if (StringUtils.hasText(
          properties.getProperty(name, properties.getProperty(name + "[0]", "")))) {
        throw new IllegalStateException(
            name
                + " is set, so Spring would use those servers and not the one of @EmbeddedLarder."
                + " Keep it out of the test's profile.");
      }
    }
  }

  static TestLarder larderOf(ExtensionContext context) {
    return SpringExtension.getApplicationContext(context).getBean(NAME, TestLarder.class);
  }

  static boolean resolves(ParameterContext parameter, ExtensionContext context) {
    return new SpringExtension().supportsParameter(parameter, context);
  }
}
