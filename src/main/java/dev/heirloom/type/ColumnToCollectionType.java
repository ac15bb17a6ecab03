package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The last component of the comparator of a CQL table with collections. It stands for the type of
 * an element's key, which depends on the column named just before it. After any other name it
 * accepts nothing, and orders as raw bytes.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public record ColumnToCollectionType(Map<Bytes, CollectionType> collections) implements OpaqueType {
  /** Takes the collections by the names of their columns. */
  public ColumnToCollectionType {
    collections = Collections.unmodifiableMap(new TreeMap<>(collections));
  }

  @Override
  public DataType following(Bytes columnName) {
    CollectionType collection = collections.get(columnName);
    return collection == null ? this : collection.cellKeyType();
  }

  @Override
  public List<DataType> parts() {
    return List.copyOf(collections.values());
  }

  @Override
  public DataType withParts(List<DataType> parts) {
    Map<Bytes, CollectionType> changed = new TreeMap<>();
    for (Bytes column : collections.keySet()) {
      changed.put(column, (CollectionType) parts.get(changed.size()));
    }
    return new ColumnToCollectionType(changed);
  }

  @Override
  public void validate(Bytes value) {
    throw new InvalidValueException("Only the name of a collection may be followed by an element");
  }

  @Override
  public void appendKey(Bytes value, ByteSink key) {
    key.putEscaped(value);
  }

  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof ColumnToCollectionType fewer
        && fewer.collections.keySet().stream()
            .allMatch(
                column ->
                    collections.containsKey(column)
                        && following(column).keepsKeysOf(fewer.following(column)));
  }

  @Override
  public String toString() {
    return collections.entrySet().stream()
        .map(column -> column.getKey().toHex() + ":" + column.getValue())
        .collect(joining(",", PACKAGE + "ColumnToCollectionType(", ")"));
  }
}
