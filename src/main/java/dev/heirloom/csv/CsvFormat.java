package dev.heirloom.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a file is written, where the file itself cannot tell. A null setting is left open. */
public final class CsvFormat {
  /** The parts of a family that {@link #assume} can give a type. */
  public enum Part {
    KEYS,
    NAMES,
    VALUES
  }

  private final Map<Part, DataType> assumed = new EnumMap<>(Part.class);
  @Nullable CsvDialect dialect;
  boolean skipsComments;
  Charset encoding = UTF_8;
  @Nullable Character separator;
  @Nullable Boolean hasHeader;
  @Nullable Character decimalMark;
  @Nullable String dateFormat;
  ZoneId timeZone = ZoneOffset.UTC;

  /** The character set, if not UTF-8. */
  public CsvFormat encoding(Charset encoding) {
    this.encoding = encoding;
    return this;
  }

  /** What parts the fields. Left open, it is whichever of {@code , ; |} and tab fits the file. */
  public CsvFormat separator(@Nullable Character separator) {
    this.separator = separator;
    return this;
  }

  /** Whether a line names the fields. It must be said when all fields are chosen by position. */
  public CsvFormat header(@Nullable Boolean hasHeader) {
    this.hasHeader = hasHeader;
    return this;
  }

  /** A point or a comma. Left open, it is a point, and numbers that suggest otherwise are bad. */
  public CsvFormat decimalMark(@Nullable Character decimalMark) {
    if (decimalMark != null && decimalMark != '.' && decimalMark != ',') {
      throw new IllegalArgumentException(
          "A decimal mark is a point or a comma, not " + decimalMark);
    }
    this.decimalMark = decimalMark;
    return this;
  }

  /** A {@code DateTimeFormatter} pattern, or {@code millis} or {@code seconds} since 1970. */
  public CsvFormat dateFormat(@Nullable String dateFormat) {
    this.dateFormat = dateFormat;
    return this;
  }

  /** The zone of times that name none, if not UTC. */
  public CsvFormat timeZone(ZoneId timeZone) {
    this.timeZone = timeZone;
    return this;
  }

  /** Which program wrote the file. Left open, it is plain, and a sign of another is bad. */
  public CsvFormat dialect(@Nullable CsvDialect dialect) {
    this.dialect = dialect;
    return this;
  }

  /** Whether lines that start with {@code #} are passed over. */
  public CsvFormat skipComments(boolean skipsComments) {
    this.skipsComments = skipsComments;
    return this;
  }

  /** Reads a part for which a family has no type, and so would take hex, as this type. */
  public CsvFormat assume(Part part, DataType type) {
    assumed.put(part, type);
    return this;
  }

  CsvDialect dialectOrPlain() {
    return requireNonNullElse(dialect, CsvDialect.PLAIN);
  }

  /** The family with the assumed types. A column that is declared a blob stays one. */
  FamilyDefinition assumed(FamilyDefinition family) {
    DataType subcomparator = family.subcomparator();
    return new FamilyDefinition(
        family.keyspace(),
        family.name(),
        assumed(Part.KEYS, family.keyType()),
        assumed(Part.NAMES, family.comparator()),
        subcomparator == null ? null : assumed(Part.NAMES, subcomparator),
        assumed(Part.VALUES, family.defaultValueType()),
        family.declaredColumns());
  }

  private DataType assumed(Part part, DataType own) {
    return own == ScalarType.BYTES ? assumed.getOrDefault(part, own) : own;
  }
}
