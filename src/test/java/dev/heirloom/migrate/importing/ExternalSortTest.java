package dev.heirloom.migrate.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSortTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(ints = {1, 10_000, 1 << 30})
  void sortsAnyNumberOfRunsAndLeavesNoFile(int bytesPerRun) throws IOException {
    List<ExternalSort.Entry> entries =
        new SplittableRandom(1)
            .longs(500)
            .mapToObj(
                key ->
                    new ExternalSort.Entry(
                        Bytes.ofLong(key), Bytes.ofUtf8("v".repeat((int) (key & 0xfff)))))
            .toList();
    List<ExternalSort.Entry> sorted = new ArrayList<>();

    try (ExternalSort sort = new ExternalSort(scratch, bytesPerRun)) {
      entries.forEach(entry -> sort.add(entry.key(), entry.value()));
      sort.drainTo(sorted::add);
    }

    assertThat(sorted)
        .isEqualTo(entries.stream().sorted(Comparator.comparing(ExternalSort.Entry::key)).toList());
    assertThat(scratch).isEmptyDirectory();
  }
}
