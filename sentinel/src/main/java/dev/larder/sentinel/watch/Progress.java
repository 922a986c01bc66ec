package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Primary;
import java.util.List;

/// How much of a primary's data a server holds. More compares as greater.
///
/// @param age 0 in the primary's own history, 1 in the one before it
record Progress(int age, long offset) implements Comparable<Progress> {
  /// That of a server whose data, if any, is not known to come from the primary.
  static final Progress NONE = new Progress(Integer.MAX_VALUE, 0);

  static Progress of(Report report, Primary primary) {
    List<String> histories = primary.histories();
    for (int age = 0; age < histories.size(); age++) {
      if (report.history().equals(histories.get(age))) {
        return new Progress(age, report.offset());
      }
      if (report.formerHistory().equals(histories.get(age))) {
        return new Progress(age, Math.min(report.offset(), report.forkedAt()));
      }
    }
    return NONE;
  }

  boolean isKnown() {
    return !equals(NONE);
  }

  boolean covers(Progress other) {
    return compareTo(other) >= 0;
  }

  @Override
  public int compareTo(Progress other) {
    return age == other.age ? Long.compare(offset, other.offset) : Integer.compare(other.age, age);
  }
}
