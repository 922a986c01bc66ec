package shop;

import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;

/// Code that knows only Redis.
public class Sessions {
  private final RedisCommands<String, String> redis;

  public Sessions(String url) {
    redis = RedisClient.create(url).connect().sync();
  }

  public void open(String user) {
    redis.set("session:" + user, "open", SetArgs.Builder.ex(Duration.ofHours(1)));
  }

  public boolean isOpen(String user) {
    return redis.exists("session:" + user) == 1;
  }
}
