package dev.larder.engine.geo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.assertj.core.data.Offset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AreaSearchTest {
  private static final double RADIUS_METRES = 6_372_797.560856;

  private record Place(String name, double longitude, double latitude) {
    /// By the angle between two vectors, where the server uses haversines.
    double metresTo(Place other) {
      double squares = 0;
      for (int i = 0; i < 3; i++) {
        squares += Math.pow(vector()[i] - other.vector()[i], 2);
      }
      return 2 * RADIUS_METRES * Math.asin(Math.sqrt(squares) / 2);
    }

    double[] vector() {
      double east = Math.toRadians(longitude);
      double north = Math.toRadians(latitude);
      return new double[] {
        Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)
      };
    }
  }

  @ParameterizedTest(name = "around {0}, {1}")
  @CsvSource({"0, 0, 0.001", "13, 52, 0.5", "180, -30, 3", "-70, 78, 5", "0, 0, 60"})
  void findsWhatMeasuringEveryPlaceFinds(double longitude, double latitude, double spread) {
    var random = new SplittableRandom(7);
    var places = new ArrayList<Place>();
    try (var larder = new TestEngine()) {
      for (int i = 0; i < 400; i++) {
        double east = Math.IEEEremainder(longitude + random.nextDouble(-spread, spread), 360);
        larder.run(
            "GEOADD g " + east + " " + (latitude + random.nextDouble(-spread, spread)) + " p" + i);
        List<Reply> stored = larder.reply("GEOPOS g p" + i).asList().getFirst().asList();
        places.add(
            new Place(
                "p" + i,
                Double.parseDouble(stored.get(0).asText()),
                Double.parseDouble(stored.get(1).asText())));
        assertThat(places.getLast().longitude).isCloseTo(east, Offset.offset(1e-5));
      }
      for (Place centre : places.subList(0, 60)) {
        double radius = random.nextDouble(spread * 100_000);
        List<String> expected =
            places.stream()
                .filter(place -> place.metresTo(centre) <= radius)
                .map(Place::name)
                .toList();
        assertThat(
                larder
                    .reply("GEOSEARCH g FROMMEMBER " + centre.name + " BYRADIUS " + radius + " m")
                    .asList())
            .map(Reply::asText)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }
}
