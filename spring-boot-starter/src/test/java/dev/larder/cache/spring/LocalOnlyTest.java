package dev.larder.cache.spring;

class LocalOnlyTest extends AnnotationContract {
  @Override
  Shop open() {
    return new Shop("larder.local-only=true");
  }
}
