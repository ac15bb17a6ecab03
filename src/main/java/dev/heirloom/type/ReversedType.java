package dev.heirloom.type;

import java.util.List;

/** Another type in descending order. Empty values therefore sort last. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public record ReversedType(DataType base) implements DataType {
  @Override
  public List<DataType> parts() {
    return List.of(base);
  }

  @Override
  public DataType withParts(List<DataType> parts) {
    return new ReversedType(parts.get(0));
  }

  @Override
  public void validate(Bytes value) {
    base.validate(value);
  }

  @Override
  public int compare(Bytes a, Bytes b) {
    return base.compare(b, a);
  }

  /**
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    int start = key.size();
    base.appendKey(value, key);
    key.invertFrom(start);
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof ReversedType reversed && base.keepsKeysOf(reversed.base);
  }

  @Override
  public String format(Bytes value) {
    return base.format(value);
  }

  @Override
  public Bytes parse(String text) {
    return base.parse(text);
  }

  @Override
  public boolean isDescending() {
    return !base.isDescending();
  }

  @Override
  public DataType unreversed() {
    return base.unreversed();
  }

  @Override
  public String toString() {
    return PACKAGE + "ReversedType(" + base + ")";
  }
}
