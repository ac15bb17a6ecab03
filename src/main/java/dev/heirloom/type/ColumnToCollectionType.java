package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The last component of the comparator of a CQL table with collections. It stands for the type of
 * an element's key, which depends on the column named just before it. After any other name it
 * accepts nothing, and orders as raw bytes.
 */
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
        && collections.entrySet().containsAll(fewer.collections.entrySet());
  }

  @Override
  public String toString() {
    return collections.entrySet().stream()
        .map(column -> column.getKey().toHex() + ":" + column.getValue())
        .collect(joining(",", PACKAGE + "ColumnToCollectionType(", ")"));
  }
}
