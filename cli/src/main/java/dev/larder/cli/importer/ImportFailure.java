package dev.larder.cli.importer;

/// Why an import cannot begin or go on, in words for the user.
public final class ImportFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  ImportFailure(String reason) {
    super(reason);
  }

  static ImportFailure resharded(String sign) {
    return new ImportFailure("The source is being resharded, which no import can follow: " + sign);
  }

  static ImportFailure otherDatabase() {
    return new ImportFailure(
        "The source uses other databases than 0, which a Larder cluster lacks");
  }
}
