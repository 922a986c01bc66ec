package dev.larder.engine.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MatrixTest {
  /// The matrix has all of Redis's commands on keys. Each joins the test once it is declared.
  @TestFactory
  Stream<DynamicTest> treatsEachStateOfAKeyLikeRedis() {
    Map<String, String> recorded = CaseFiles.blocksByFirstLine("matrix.replies");
    return MatrixRow.all().stream()
        .filter(row -> row.stepsNeeded().allMatch(MatrixTest::isDeclared))
        .map(
            row ->
                dynamicTest(
                    row.name(),
                    () ->
                        assertThat(row.transcript(LarderSubject::new))
                            .isEqualTo(
                                recorded.getOrDefault(row.name(), "scripts/record matrix"))));
  }

  private static boolean isDeclared(Step step) {
    return step.movesClock() || Declared.has(Declared.nameOf(step.words()));
  }
}
