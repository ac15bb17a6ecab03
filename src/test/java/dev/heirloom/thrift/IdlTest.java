package dev.heirloom.thrift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Release;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Compares the code generated from our IDL with cassandra-thrift 2.2.19. That has a libthrift of
 * its own, so both sides are read by reflection.
 */
class IdlTest {
  private static final String THEIRS = "org.apache.cassandra.thrift.";
  private static final String OURS = "dev.heirloom.thrift.";

  private static URLClassLoader reference;
  private static List<Class<?>> referenceClasses;

  @BeforeAll
  static void loadReference() throws Exception {
    List<URL> urls = new ArrayList<>();
    for (Path jar : Release.V2_2.jars()) {
      urls.add(jar.toUri().toURL());
    }
    reference = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    referenceClasses = new ArrayList<>();
    URL location = theirs("Column").getProtectionDomain().getCodeSource().getLocation();
    try (JarFile jar = new JarFile(Path.of(location.toURI()).toFile())) {
      for (String entry : jar.stream().map(Object::toString).toList()) {
        if (entry.matches(".*/(\\w+|Cassandra\\$\\w+_(args|result))\\.class")) {
          referenceClasses.add(reference.loadClass(entry.replace(".class", "").replace('/', '.')));
        }
      }
    }
  }

  @AfterAll
  static void closeReference() throws IOException {
    reference.close();
  }

  @Test
  void hasTheSame45Methods() throws Exception {
    assertThat(methodNames(Cassandra.Iface.class))
        .hasSize(45)
        .containsExactlyElementsOf(methodNames(theirs("Cassandra$Iface")));
  }

  @Test
  void structsArgumentsAndResultsHaveTheSameFields() throws Exception {
    List<Class<?>> structs = referenceClasses("org.apache.thrift.TBase");
    assertThat(structs).hasSizeGreaterThan(2 * 45);
    List<String> expected = new ArrayList<>();
    List<String> actual = new ArrayList<>();
    for (Class<?> struct : structs) {
      expected.addAll(fields(struct));
      actual.addAll(fields(counterpart(struct)));
    }
    assertThat(actual).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void enumsHaveTheSameValues() throws Exception {
    List<Class<?>> enums = referenceClasses("org.apache.thrift.TEnum");
    assertThat(enums).isNotEmpty();
    for (Class<?> type : enums) {
      assertThat(values(counterpart(type))).containsExactlyInAnyOrderElementsOf(values(type));
    }
  }

  @Test
  void hasTheSameVersion() throws Exception {
    assertThat(cassandraConstants.VERSION)
        .isEqualTo(theirs("cassandraConstants").getField("VERSION").get(null));
  }

  private static Class<?> theirs(String name) throws ClassNotFoundException {
    return reference.loadClass(THEIRS + name);
  }

  private static Class<?> counterpart(Class<?> theirs) throws ClassNotFoundException {
    return Class.forName(theirs.getName().replace(THEIRS, OURS));
  }

  private static List<Class<?>> referenceClasses(String supertype) throws ClassNotFoundException {
    return referenceClasses.stream()
        .filter(reference.loadClass(supertype)::isAssignableFrom)
        .toList();
  }

  private static TreeSet<String> methodNames(Class<?> service) {
    return new TreeSet<>(Stream.of(service.getMethods()).map(Method::getName).toList());
  }

  private static List<String> values(Class<?> type) throws ReflectiveOperationException {
    List<String> values = new ArrayList<>();
    for (Object constant : type.getEnumConstants()) {
      values.add(constant + " = " + call(constant, "getValue"));
    }
    return values;
  }

  /** One line for each field, with its id, requiredness, type, name and default. */
  private static List<String> fields(Class<?> struct) throws ReflectiveOperationException {
    Object blank = struct.getConstructor().newInstance();
    List<String> lines = new ArrayList<>();
    for (var entry : ((Map<?, ?>) struct.getField("metaDataMap").get(null)).entrySet()) {
      Object field = entry.getKey();
      String name = (String) call(field, "getFieldName");
      String type = struct.getField(name).getGenericType().getTypeName();
      lines.add(
          "%s %s: requiredness %s, %s %s = %s"
              .formatted(
                  struct.getSimpleName(),
                  call(field, "getThriftFieldId"),
                  read(entry.getValue(), "requirementType"),
                  type.replace(THEIRS, OURS),
                  name,
                  struct.getMethod("getFieldValue", field.getClass()).invoke(blank, field)));
    }
    return lines;
  }

  private static Object read(Object target, String field) throws ReflectiveOperationException {
    return target.getClass().getField(field).get(target);
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }
}
