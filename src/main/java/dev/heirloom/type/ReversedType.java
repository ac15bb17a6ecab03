package dev.heirloom.type;

/** Another type in descending order. Empty values therefore sort last. */
public record ReversedType(DataType base) implements DataType {
  @Override
  public void validate(Bytes value) {
    base.validate(value);
  }

  @Override
  public int compare(Bytes a, Bytes b) {
    return base.compare(b, a);
  }

  @Override
  public void appendKey(Bytes value, ByteSink key) {
    int start = key.size();
    base.appendKey(value, key);
    key.invertFrom(start);
  }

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
