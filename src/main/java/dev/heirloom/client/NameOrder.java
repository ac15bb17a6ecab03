package dev.heirloom.client;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.Optional;

/**
 * Works out Thrift's bounds from prefixes. Reversing a component turns its values around but not
 * its end-of-component byte; reversing the whole comparator turns both.
 */
record NameOrder(DataType comparator) {
  /** Thrift's bounds are inclusive, so the client drops a cell that equals an exclusive one. */
  record Bound(Bytes name, boolean inclusive) {
    static final Bound OPEN = new Bound(Bytes.EMPTY, true);

    boolean excludes(Bytes cellName, DataType comparator) {
      return !inclusive && comparator.compare(name, cellName) == 0;
    }
  }

  /** The ends of a slice as Thrift takes them, in the order of reading. */
  record Bounds(Bound start, Bound finish) {
    Bounds swapped() {
      return new Bounds(finish, start);
    }

    /** Whether these forward bounds cross, which a server would refuse. */
    boolean isEmpty(DataType comparator) {
      return !start.name.isEmpty()
          && !finish.name.isEmpty()
          && comparator.compare(start.name, finish.name) > 0;
    }
  }

  /** Where the last part of a name lies, and what it is. */
  private record LastPart(DataType type, Bytes value, int offset, int parentLength) {}

  Bound start(Bytes prefix, boolean inclusive) {
    return new Bound(withEnd(prefix, inclusive ? Composite.BEFORE : Composite.AFTER), inclusive);
  }

  Bound finish(Bytes prefix, boolean inclusive) {
    return new Bound(withEnd(prefix, inclusive ? Composite.AFTER : Composite.BEFORE), inclusive);
  }

  /** The names from {@code stem} up to the first whose last part no longer starts like its. */
  Bounds startingWith(Bytes stem) {
    if (comparator instanceof ReversedType reversed) {
      return new NameOrder(reversed.base()).startingWith(stem).swapped();
    }
    if (stem.isEmpty()) {
      return new Bounds(Bound.OPEN, Bound.OPEN);
    }
    LastPart last = lastPart(stem);
    Bytes parent = stem.slice(0, last.parentLength);
    Optional<Bytes> beyond =
        successor(last.type.unreversed(), last.value).map(next -> replace(stem, last, next));
    if (last.type.isDescending()) {
      Bound afterParent = new Bound(parent, parent.isEmpty());
      return new Bounds(
          beyond.map(name -> start(name, false)).orElse(afterParent), finish(stem, true));
    }
    return new Bounds(
        start(stem, true), beyond.map(name -> finish(name, false)).orElse(finish(parent, true)));
  }

  private boolean isComposite() {
    return comparator.unreversed() instanceof CompositeType
        || comparator.unreversed() instanceof DynamicCompositeType;
  }

  private Bytes withEnd(Bytes name, int end) {
    if (name.isEmpty() || !isComposite()) {
      return name;
    }
    byte[] bound = name.toArray();
    bound[bound.length - 1] = (byte) (comparator.isDescending() ? -end : end);
    return Bytes.wrap(bound);
  }

  private LastPart lastPart(Bytes name) {
    if (comparator instanceof CompositeType composite) {
      List<Bytes> parts = Composite.decode(name).components();
      Bytes value = parts.get(parts.size() - 1);
      int offset = name.length() - Composite.of(value).encode().length();
      return new LastPart(composite.types().get(parts.size() - 1), value, offset, offset);
    }
    if (comparator instanceof DynamicCompositeType dynamic) {
      List<DynamicCompositeType.Component> parts = dynamic.decode(name);
      DynamicCompositeType.Component last = parts.get(parts.size() - 1);
      return new LastPart(
          last.type(),
          last.value(),
          name.length() - Composite.of(last.value()).encode().length(),
          name.length() - dynamic.encode(List.of(last)).length());
    }
    return new LastPart(comparator, name, 0, 0);
  }

  private Bytes replace(Bytes name, LastPart last, Bytes value) {
    return isComposite()
        ? new ByteSink().put(name.slice(0, last.offset)).put(Composite.of(value).encode()).view()
        : value;
  }

  /** The least valid value above all that start with {@code stem}, if there is one. */
  private static Optional<Bytes> successor(DataType type, Bytes stem) {
    if (type == ScalarType.UTF8) {
      int[] points = stem.toUtf8().codePoints().toArray();
      for (int i = points.length - 1; i >= 0; i--) {
        if (points[i] < Character.MAX_CODE_POINT) {
          boolean meetsSurrogates = points[i] + 1 == Character.MIN_SURROGATE;
          points[i] = meetsSurrogates ? Character.MAX_SURROGATE + 1 : points[i] + 1;
          return Optional.of(Bytes.ofUtf8(new String(points, 0, i + 1)));
        }
      }
      return Optional.empty();
    }
    if (type != ScalarType.ASCII && type != ScalarType.BYTES) {
      throw new InvalidValueException(
          "Only text and blobs can start with something, and this is a " + Values.shortName(type));
    }
    byte greatest = (byte) (type == ScalarType.ASCII ? 0x7f : 0xff);
    for (int i = stem.length() - 1; i >= 0; i--) {
      if (stem.get(i) != greatest) {
        return Optional.of(new ByteSink().put(stem.slice(0, i)).putByte(stem.get(i) + 1).view());
      }
    }
    return Optional.empty();
  }
}
