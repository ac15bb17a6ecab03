package dev.heirloom.benchmark;

import dev.heirloom.thrift.CfDef;

/** A column family whose names have three UTF-8 parts. */
record Family(String name, String validator) {
  static final String KEYSPACE = "benchmark";
  static final Family WIDE = of("wide");
  static final Family NARROW = of("narrow");

  static Family of(String name) {
    return new Family(name, "BytesType");
  }

  CfDef definition() {
    return new CfDef(KEYSPACE, name)
        .setComparator_type("CompositeType(UTF8Type,UTF8Type,UTF8Type)")
        .setDefault_validation_class(validator);
  }
}
