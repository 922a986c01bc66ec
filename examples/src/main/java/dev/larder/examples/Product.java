package dev.larder.examples;

/// A row of the shop's database.
public record Product(long id, String name) {}
