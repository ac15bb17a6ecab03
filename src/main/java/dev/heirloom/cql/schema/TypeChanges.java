package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.SchemaChange.ColumnDefinition;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.UserTypes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Creates, alters and drops user-defined types. */
final class TypeChanges {
  private TypeChanges() {}

  static Schema apply(SchemaChange.OfType statement, Schema schema) {
    String name = statement.type().name();
    boolean exists =
        schema
            .findKeyspace(statement.keyspace())
            .filter(in -> in.types().containsKey(name))
            .isPresent();
    if (statement instanceof SchemaChange.DropType drop) {
      return !exists && drop.ifExists() ? schema : schema.dropType(drop.keyspace(), name);
    }
    Keyspace keyspace = schema.keyspace(statement.keyspace());
    if (statement instanceof SchemaChange.CreateType create) {
      UserType blank = UserTypes.reference(keyspace.name(), name, true);
      return exists && create.ifNotExists()
          ? schema
          : schema.createType(add(blank, create.fields(), keyspace));
    }
    UserType type = schema.type(keyspace.name(), name);
    if (statement instanceof SchemaChange.AddField add) {
      if (type.fieldNames().contains(add.field().name())) {
        throw invalid(
            "Cannot add new field %s to type %s: a field of the same name already exists"
                .formatted(add.field().name(), add.type()));
      }
      return schema.alterType(add(type, List.of(add.field()), keyspace));
    }
    if (statement instanceof SchemaChange.RetypeField retype) {
      return schema.alterType(retype(type, retype.field(), keyspace));
    }
    return schema.alterType(rename(type, ((SchemaChange.RenameFields) statement).newNames()));
  }

  private static UserType add(UserType type, List<ColumnDefinition> fields, Keyspace keyspace) {
    List<String> names = new ArrayList<>(type.fieldNames());
    List<DataType> types = new ArrayList<>(type.fieldTypes());
    for (ColumnDefinition field : fields) {
      names.add(field.name());
      types.add(keyspace.resolve(field.type()));
    }
    return type.withFields(names, types);
  }

  /** The type may be in a primary key, so the field must keep its order as well as its values. */
  private static UserType retype(UserType type, ColumnDefinition field, Keyspace keyspace) {
    int position = positionOf(field.name(), type);
    List<DataType> types = new ArrayList<>(type.fieldTypes());
    DataType older = types.set(position, keyspace.resolve(field.type()));
    UserType changed = type.withFields(type.fieldNames(), types);
    if (!changed.keepsKeysOf(type)) {
      throw invalid(
          "Type %s is incompatible with previous type %s of field %s in user type %s"
              .formatted(
                  CqlTypes.nameOf(field.type()),
                  CqlTypes.nameOf(older),
                  field.name(),
                  type.name()));
    }
    return changed;
  }

  private static UserType rename(UserType type, Map<String, String> newNames) {
    List<String> names = new ArrayList<>(type.fieldNames());
    newNames.forEach((old, name) -> names.set(positionOf(old, type), name));
    return type.withFields(names, type.fieldTypes());
  }

  private static int positionOf(String field, UserType type) {
    int position = type.fieldNames().indexOf(field);
    if (position < 0) {
      throw invalid(
          "Unknown field %s in type %s.%s".formatted(field, type.keyspace(), type.name()));
    }
    return position;
  }
}
