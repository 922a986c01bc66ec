/// [dev.larder.junit.EmbeddedLarder] gives a JUnit test class a server of its own.
///
/// Spring is optional: only `SpringContexts` names its classes, and it is loaded only for a test
/// that Spring runs.
@NullMarked
package dev.larder.junit;

import org.jspecify.annotations.NullMarked;
