package dev.heirloom.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.io.IOException;
import java.util.function.Function;

/**
 * The stored form of the schema's records: JSON with types by name and bytes in hex. The names of
 * their components are therefore part of the stored format.
 */
public final class SchemaJson {
  private static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .enableComplexMapKeySerialization()
          .registerTypeAdapter(Bytes.class, asText(Bytes::toHex, Bytes::ofHex))
          .registerTypeHierarchyAdapter(DataType.class, asText(DataType::toString, DataType::named))
          .create();

  private SchemaJson() {}

  public static String write(Record definition) {
    return GSON.toJson(definition);
  }

  public static <T extends Record> T read(String json, Class<T> type) {
    return GSON.fromJson(json, type);
  }

  private static <T> TypeAdapter<T> asText(Function<T, String> format, Function<String, T> parse) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.value(format.apply(value));
      }

      @Override
      public T read(JsonReader in) throws IOException {
        return parse.apply(in.nextString());
      }
    }.nullSafe();
  }
}
