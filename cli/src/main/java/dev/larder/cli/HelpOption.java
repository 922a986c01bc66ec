package dev.larder.cli;

import picocli.CommandLine.Option;

/// The `--help` of a subcommand.
final class HelpOption {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;
}
