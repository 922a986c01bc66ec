package dev.larder.cli;

import dev.larder.server.config.Setting;
import dev.larder.server.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;

/// `larder completion`.
@Command(
    name = "completion",
    description = "Prints a script that completes commands and settings in Bash and Zsh.",
    footer = "%nTo use it in this shell: source <(larder completion)")
final class CompletionCommand implements Callable<Integer> {
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() {
    System.out.print(script());
    return 0;
  }

  /// Settings are options only here: when a server starts, Redis's rules parse them.
  static String script() {
    CommandLine larder = Main.commandLine();
    new Settings()
        .configuration().settings().stream()
            .filter(setting -> setting.kind() == Setting.Kind.OBEYED)
            .map(CompletionCommand::option)
            .forEach(larder.getCommandSpec()::addOption);
    return AutoComplete.bash("larder", larder);
  }

  private static OptionSpec option(Setting<?> setting) {
    String syntax = setting.type().syntax();
    var option =
        OptionSpec.builder("--" + setting.name())
            .paramLabel(setting.name())
            .type(syntax.equals("path") ? Path.class : String.class);
    if (syntax.matches("[\\w-]+(, [\\w-]+)+")) {
      option.completionCandidates(List.of(syntax.split(", ", -1)));
    }
    return option.build();
  }
}
