package dev.heirloom.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import org.junit.jupiter.api.Test;

class FilterTest {
  @Test
  void aValueOfAnEarlierTypePassesNoFilter() {
    Bytes name = Bytes.ofUtf8("year");
    Table table = Table.dense("k", "t", ScalarType.UTF8, ScalarType.LONG);
    Filter positive = new Filter(name, Filter.Operator.GT, Bytes.ofLong(0));

    assertThat(positive.accepts(new Cell(name, Bytes.ofLong(1), 0), table)).isTrue();
    assertThat(positive.accepts(new Cell(name, Bytes.ofUtf8("a"), 0), table)).isFalse();
  }
}
