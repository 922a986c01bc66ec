package dev.larder.server.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryGroupTest {
  @ParameterizedTest
  @CsvSource({"16384, 16234", "256, 106", "128, 16"})
  void aPercentageLeavesRoomForTheJvm(long systemMegabytes, long roomMegabytes) {
    assertThat(MemoryGroup.roomForData(systemMegabytes << 20)).isEqualTo(roomMegabytes << 20);
  }
}
