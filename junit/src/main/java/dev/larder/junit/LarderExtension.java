package dev.larder.junit;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/// Carries out [EmbeddedLarder].
final class LarderExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(LarderExtension.class);

  @Override
  public void beforeEach(ExtensionContext context) {
    TestLarder larder = larder(context);
    if (annotation(owner(context)).orElseThrow().reset()) {
      larder.beginTest();
      context.getStore(NAMESPACE).put(context.getUniqueId(), larder);
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TestLarder begun = context.getStore(NAMESPACE).remove(context.getUniqueId(), TestLarder.class);
    if (begun != null) {
      begun.endTest();
    }
  }

  /// Spring claims the parameters that are marked for it, and two claims are an error.
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestLarder.class
        && !(isRunBySpring(context) && SpringContexts.resolves(parameter, context));
  }

  @Override
  public TestLarder resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return larder(context);
  }

  private static TestLarder larder(ExtensionContext context) {
    if (isRunBySpring(context)) {
      return SpringContexts.larderOf(context);
    }
    ExtensionContext owner = owner(context);
    return owner
        .getStore(NAMESPACE)
        .computeIfAbsent(
            owner.getRequiredTestClass(),
            _ -> start(annotation(owner).orElseThrow()),
            TestLarder.class);
  }

  private static TestLarder start(EmbeddedLarder annotation) {
    return TestLarder.startWithReplicas(annotation.replicas(), annotation.settings());
  }

  /// The context of the nearest class that has the annotation.
  private static ExtensionContext owner(ExtensionContext context) {
    return annotation(context).isPresent() ? context : owner(context.getParent().orElseThrow());
  }

  private static Optional<EmbeddedLarder> annotation(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getElement(), EmbeddedLarder.class);
  }

  private static boolean isRunBySpring(ExtensionContext context) {
    return Stream.concat(
            context.getEnclosingTestClasses().stream(), Stream.of(context.getRequiredTestClass()))
        .flatMap(
            type -> AnnotationSupport.findRepeatableAnnotations(type, ExtendWith.class).stream())
        .flatMap(extendWith -> Stream.of(extendWith.value()))
        .map(Class::getName)
        .anyMatch("org.springframework.test.context.junit.jupiter.SpringExtension"::equals);
  }
}
