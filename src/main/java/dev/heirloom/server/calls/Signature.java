package dev.heirloom.server.calls;

import dev.heirloom.thrift.AuthenticationException;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.NotFoundException;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.thrift.UnavailableException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/** What the IDL says of a method's name, result and exceptions, as the generated code shows it. */
final class Signature {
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

  private final String name;
  private final TBase<?, ?> blankResult;

  private Signature(String name, TBase<?, ?> blankResult) {
    this.name = name;
    this.blankResult = blankResult;
  }

  /** The generator calls the structs of method {@code m} {@code m_args} and {@code m_result}. */
  static Signature of(Supplier<? extends TBase<?, ?>> arguments) {
    String name = arguments.get().getClass().getSimpleName().replace("_args", "");
    try {
      Class<?> result = Class.forName(Cassandra.class.getName() + "$" + name + "_result");
      return new Signature(name, (TBase<?, ?>) result.getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("No result struct was generated for " + name, e);
    }
  }

  String name() {
    return name;
  }

  TBase<?, ?> returning(Object value) {
    return with(blankResult.deepCopy(), SUCCESS, value);
  }

  /** The result that carries an exception, or null if the method does not declare it. */
  @Nullable TBase<?, ?> throwing(TException exception) {
    for (int id = 1; id <= MOST_EXCEPTIONS; id++) {
      TFieldIdEnum field = blankResult.fieldForId(id);
      if (field != null && field.getFieldName().equals(FIELD_NAMES.get(exception.getClass()))) {
        return with(blankResult.deepCopy(), id, exception);
      }
    }
    return null;
  }

  private static <F extends TFieldIdEnum> TBase<?, F> with(
      TBase<?, F> result, int id, Object value) {
    result.setFieldValue(result.fieldForId(id), value);
    return result;
  }
}
