package dev.heirloom.thriftapi;

import dev.heirloom.thrift.AuthenticationException;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.NotFoundException;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.thrift.UnavailableException;
import java.util.Map;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/**
 * What the IDL says of a method's name, arguments, result and exceptions, as the generated code
 * shows it.
 */
final class Signature<A extends TBase<A, ?>> {
  private static final int SUCCESS = 0;
  private static final int MOST_EXCEPTIONS = 4;

  /** The name that the IDL gives each exception, in every method that declares it. */
  private static final Map<Class<?>, String> FIELD_NAMES =
      Map.of(
          InvalidRequestException.class, "ire",
          NotFoundException.class, "nfe",
          UnavailableException.class, "ue",
          TimedOutException.class, "te",
          AuthenticationException.class, "authnx");

  private final Class<A> argumentsType;
  private final String name;

  /** Made on first use: setting up the structs of all methods would delay every start. */
  private volatile @Nullable Blanks<A> blanks;

  /** The generator calls the structs of method {@code m} {@code m_args} and {@code m_result}. */
  Signature(Class<A> argumentsType) {
    this.argumentsType = argumentsType;
    this.name = argumentsType.getSimpleName().replace("_args", "");
  }

  String name() {
    return name;
  }

  A newArguments() {
    return blanks().arguments.deepCopy();
  }

  TBase<?, ?> returning(Object value) {
    return with(blanks().result.deepCopy(), SUCCESS, value);
  }

  /** The result that carries an exception, or null if the method does not declare it. */
  @Nullable TBase<?, ?> throwing(TException exception) {
    for (int id = 1; id <= MOST_EXCEPTIONS; id++) {
      TFieldIdEnum field = blanks().result.fieldForId(id);
      if (field != null && field.getFieldName().equals(FIELD_NAMES.get(exception.getClass()))) {
        return with(blanks().result.deepCopy(), id, exception);
      }
    }
    return null;
  }

  private Blanks<A> blanks() {
    Blanks<A> made = blanks;
    if (made == null) {
      try {
        Class<?> resultType = Class.forName(argumentsType.getName().replace("_args", "_result"));
        made =
            new Blanks<>(
                argumentsType.getConstructor().newInstance(),
                (TBase<?, ?>) resultType.getConstructor().newInstance());
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("The structs of " + name + " were not generated", e);
      }
      blanks = made;
    }
    return made;
  }

  private static <F extends TFieldIdEnum> TBase<?, F> with(
      TBase<?, F> result, int id, Object value) {
    result.setFieldValue(result.fieldForId(id), value);
    return result;
  }

  private record Blanks<A>(A arguments, TBase<?, ?> result) {}
}
