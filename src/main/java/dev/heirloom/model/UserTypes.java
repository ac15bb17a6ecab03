package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.UserType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Finds and replaces the user-defined types inside other types. A column's type holds the whole
 * definition of each user type that it uses, so a table needs no keyspace to be understood.
 */
public final class UserTypes {
  /** User types can multiply in one another, so that a short statement would define a huge type. */
  private static final int MOST_CHARACTERS = 4_000_000;

  private static final int CHARACTERS_PER_PART = 40;

  private UserTypes() {}

  /** A user type as a statement names it. Its keyspace is empty if the statement does not say. */
  public static UserType reference(String keyspace, String name, boolean frozen) {
    return new UserType(keyspace, name, List.of(), List.of(), frozen);
  }

  /**
   * Replaces each {@link #reference} with its definition.
   *
   * @param keyspace that of the definitions, or empty to take a reference to any keyspace
   */
  public static DataType resolve(DataType type, String keyspace, Map<String, UserType> defined) {
    DataType resolved =
        replace(type, named -> definition(named, keyspace, defined).withFrozen(named.frozen()));
    checkSize(List.of(resolved));
    return resolved;
  }

  /** Whether the type is the given user type, or holds it at any depth. */
  public static boolean uses(DataType type, UserType used) {
    return type.contains(part -> CollectionType.freeze(part).equals(used));
  }

  /** Gives each use of a user type its new definition. */
  static DataType redefine(DataType type, UserType old, UserType changed) {
    return replace(
        type,
        user ->
            user.withFrozen(true).equals(old)
                ? changed.withFrozen(user.frozen())
                : user.withParts(
                    user.parts().stream().map(part -> redefine(part, old, changed)).toList()));
  }

  /** Types are stored by name, so this refuses those whose names could not be read back. */
  static void checkStorable(List<DataType> types) {
    checkSize(types);
    try {
      types.forEach(type -> DataType.named(type.toString()));
    } catch (InvalidValueException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  private static DataType replace(DataType type, Function<UserType, DataType> replacement) {
    return type instanceof UserType user
        ? replacement.apply(user)
        : type.withParts(type.parts().stream().map(part -> replace(part, replacement)).toList());
  }

  private static UserType definition(
      UserType named, String keyspace, Map<String, UserType> defined) {
    if (!keyspace.isEmpty() && !named.keyspace().isEmpty() && !named.keyspace().equals(keyspace)) {
      throw invalid(
          "Statement on keyspace %s cannot refer to a user type in keyspace %s"
              .formatted(keyspace, named.keyspace()));
    }
    UserType type = defined.get(named.name());
    if (type == null) {
      throw invalid("Unknown type " + (keyspace.isEmpty() ? "" : keyspace + ".") + named.name());
    }
    return type;
  }

  private static void checkSize(List<DataType> types) {
    Deque<DataType> waiting = new ArrayDeque<>(types);
    for (long characters = 0; !waiting.isEmpty(); ) {
      DataType type = waiting.pop();
      waiting.addAll(type.parts());
      characters += (long) CHARACTERS_PER_PART * type.parts().size();
      if (type instanceof UserType user) {
        characters += 2L * (user.name().length() + String.join("", user.fieldNames()).length());
      }
      if (characters > MOST_CHARACTERS) {
        throw invalid(
            "With every user type written out, this would take over %d characters"
                .formatted(MOST_CHARACTERS));
      }
    }
  }
}
