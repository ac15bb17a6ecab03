package dev.heirloom.migrate.nodes;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Decodes the few types of Avro's binary encoding that Cassandra 1.0 keeps its schema in, into
 * JSON. Bytes become hex. Avro's own library is several times the size of all that reads SSTables.
 */
final class AvroReader {
  private final ByteBuffer in;

  private AvroReader(Bytes encoded) {
    in = encoded.toBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Decodes a record by its writer's schema, or throws {@link InvalidValueException}. */
  static JsonObject decode(String schema, Bytes encoded) {
    try {
      return new AvroReader(encoded).value(JsonParser.parseString(schema)).getAsJsonObject();
    } catch (RuntimeException e) {
      // Gson has an exception of its own for each way in which the schema can be misshapen.
      throw new InvalidValueException("a definition is not the Avro record that it should be");
    }
  }

  private JsonElement value(JsonElement type) {
    if (type.isJsonArray()) {
      return value(type.getAsJsonArray().get(count()));
    }
    if (type.isJsonObject()) {
      return compound(type.getAsJsonObject());
    }
    return switch (type.getAsString()) {
      case "null" -> JsonNull.INSTANCE;
      case "boolean" -> new JsonPrimitive(in.get() != 0);
      case "int", "long" -> new JsonPrimitive(number());
      case "double" -> new JsonPrimitive(in.getDouble());
      case "string" -> new JsonPrimitive(bytes().toUtf8());
      case "bytes" -> new JsonPrimitive(bytes().toHex());
      default -> throw new IllegalArgumentException();
    };
  }

  private JsonElement compound(JsonObject type) {
    JsonObject members = new JsonObject();
    JsonArray items = new JsonArray();
    switch (type.get("type").getAsString()) {
      case "enum" -> {
        return type.getAsJsonArray("symbols").get(count());
      }
      case "array" -> {
        repeat(() -> items.add(value(type.get("items"))));
        return items;
      }
      case "map" -> repeat(() -> members.add(bytes().toUtf8(), value(type.get("values"))));
      default -> {
        for (JsonElement each : type.getAsJsonArray("fields")) {
          JsonObject field = each.getAsJsonObject();
          members.add(field.get("name").getAsString(), value(field.get("type")));
        }
      }
    }
    return members;
  }

  /** Items come in counted blocks, of which the last is empty. */
  private void repeat(Runnable item) {
    for (int count = count(); count > 0; count = count()) {
      for (int left = Objects.checkIndex(count, in.remaining()); left > 0; left--) {
        item.run();
      }
    }
  }

  private Bytes bytes() {
    byte[] bytes = new byte[Objects.checkIndex(count(), in.remaining() + 1)];
    in.get(bytes);
    return Bytes.wrap(bytes);
  }

  private int count() {
    return (int) Objects.checkIndex(number(), Integer.MAX_VALUE);
  }

  /** Seven bits to a byte, the lowest first, with the sign in the lowest bit. */
  private long number() {
    long bits = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      next = in.get() & 0xff;
      bits |= (long) (next & 0x7f) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }
}
