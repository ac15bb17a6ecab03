package dev.heirloom.cql.statement;

/** One column of an ORDER BY. */
public record Ordering(String column, boolean descending) {}
