package dev.heirloom.cql.parse;

import java.util.Map;

/** The settings after WITH, each of which is either a constant or a map of them. */
public record Properties(Map<String, String> constants, Map<String, Map<String, String>> maps) {}
