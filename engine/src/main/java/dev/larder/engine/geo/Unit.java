package dev.larder.engine.geo;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// A unit of distance.
enum Unit {
  M(1),
  KM(1000),
  FT(0.3048),
  MI(1609.34);

  static final ChoiceArg<Unit> ARG =
      Arg.choice("unit", Unit.class)
          .failingWith("unsupported unit provided. please use M, KM, FT, MI");

  private static final int DECIMALS = 4;
  private static final int SCALE = 10_000;

  final double metres;

  Unit(double metres) {
    this.metres = metres;
  }

  /// Writes a distance in this unit, as a string with four decimals.
  void reply(Call call, double distanceMetres) {
    long scaled = (long) Math.rint(distanceMetres / metres * SCALE);
    NativeBuffer text =
        call.scratch().appendDecimal(scaled / SCALE).appendDecimal(SCALE + scaled % SCALE);
    // The point replaces the 1 that kept the fraction's leading zeros.
    Memory.putByte(text.address() + text.size() - DECIMALS - 1, '.');
    call.reply().bulk(text.bytes());
  }
}
