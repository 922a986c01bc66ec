package shop;

import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

@Service
public class Prices {
  private final AtomicInteger loads = new AtomicInteger();

  @Cacheable("prices")
  public int centsOf(String product) {
    loads.incrementAndGet();
    return 100 * product.length();
  }

  public int loads() {
    return loads.get();
  }
}
