package dev.heirloom.cql.parse;

/** One column of an ORDER BY. */
public record Ordering(String column, boolean descending) {}
