package dev.larder.cache.spring;

/// A cached value, with the id under which [ValueTypes] knows its type.
record TypedValue(long typeId, Object value) {}
