package dev.larder.server.settings;

import dev.larder.server.config.SettingException;
import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The addresses that share their first `bits` with `start`.
public record AddressRange(InetAddress start, int bits) {
  private static final Pattern FORM = Pattern.compile("([^/]+)(?:/([0-9]{1,3}))?");

  /// Reads an address, such as `10.0.0.7`, or a range, such as `10.0.0.0/8`.
  static AddressRange parse(String text) {
    Matcher form = FORM.matcher(text);
    InetAddress start =
        form.matches() ? NetUtil.createInetAddressFromIpAddressString(form.group(1)) : null;
    if (start != null) {
      int bits = form.group(2) == null ? bitsIn(start) : Integer.parseInt(form.group(2));
      if (bits <= bitsIn(start)) {
        return new AddressRange(start, bits);
      }
    }
    throw new SettingException(
        "'" + text + "' is neither an IP address nor a range such as 10.0.0.0/8");
  }

  public boolean contains(InetAddress address) {
    return bitsIn(address) == bitsIn(start) && network(address).equals(network(start));
  }

  @Override
  public String toString() {
    return NetUtil.toAddressString(start) + (bits == bitsIn(start) ? "" : "/" + bits);
  }

  private BigInteger network(InetAddress address) {
    return new BigInteger(1, address.getAddress()).shiftRight(bitsIn(address) - bits);
  }

  private static int bitsIn(InetAddress address) {
    return Byte.SIZE * address.getAddress().length;
  }
}
