package dev.heirloom.nativeapi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of request. */
enum Opcode {
  STARTUP(0x01, "native_startup"),
  OPTIONS(0x05, "native_options"),
  QUERY(0x07, "native_query"),
  PREPARE(0x09, "native_prepare"),
  EXECUTE(0x0A, "native_execute"),
  REGISTER(0x0B, "native_register"),
  BATCH(0x0D, "native_batch"),
  AUTH_RESPONSE(0x0F, "login");

  private static final List<Opcode> ALL = List.of(values());

  private final int code;
  private final String method;

  Opcode(int code, String method) {
    this.code = code;
    this.method = method;
  }

  static @Nullable Opcode of(int code) {
    for (Opcode opcode : ALL) {
      if (opcode.code == code) {
        return opcode;
      }
    }
    return null;
  }

  /** Its name in the metrics. */
  String method() {
    return method;
  }

  /** Whether it carries CQL, and so may take long. */
  boolean isStatement() {
    return this == QUERY || this == PREPARE || this == EXECUTE || this == BATCH;
  }
}
