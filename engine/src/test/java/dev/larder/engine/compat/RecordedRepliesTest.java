package dev.larder.engine.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// `-Dfamily=NAME` runs the cases of one family alone.
class RecordedRepliesTest {
  @TestFactory
  Stream<DynamicTest> repliesLikeRedis() {
    String only = System.getProperty("family");
    List<Family> families =
        Family.all().stream().filter(it -> only == null || it.name().equals(only)).toList();
    assertThat(families).as("families of cases").isNotEmpty();
    return families.stream().flatMap(RecordedRepliesTest::tests);
  }

  private static Stream<DynamicTest> tests(Family family) {
    Map<String, String> recorded = CaseFiles.blocksByFirstLine(family.name() + ".replies");
    return family.cases().stream()
        .map(
            each ->
                dynamicTest(
                    family.name() + ": " + each.name(),
                    () -> compare(family, each, recorded.getOrDefault(each.name(), ""))));
  }

  private static void compare(Family family, Case each, String recorded) {
    List<String> redis = recorded.lines().toList();
    List<String> larder = each.transcript(LarderSubject::new).lines().toList();
    assertThat(requests(redis))
        .withFailMessage("`%s` is not recorded: run scripts/record %s", each.name(), family.name())
        .isEqualTo(requests(larder));
    var differences = new StringBuilder();
    for (int i = 0; i < redis.size(); i++) {
      if (!redis.get(i).equals(larder.get(i))) {
        differences.append("\nRedis: ").append(redis.get(i));
        differences.append("\nLarder:").append(larder.get(i));
      }
    }
    if (!differences.isEmpty()) {
      fail(each.name() + differences);
    }
  }

  private static List<String> requests(List<String> transcript) {
    return transcript.stream().map(line -> line.split(" -> ", 2)[0]).toList();
  }
}
