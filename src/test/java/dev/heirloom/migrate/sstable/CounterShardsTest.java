package dev.heirloom.migrate.sstable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterShardsTest {
  /** Each shard is a kind, a clock and a count, and all have one id. */
  @ParameterizedTest
  @CsvSource({
    "local 1 10, local 2 5, 15, 5",
    "global 1 10, global 2 5, 5, 5",
    "global 2 10, global 2 5, 10, 10",
    "remote 3 10, remote 2 50, 10, 10",
    "remote -1 0, remote 9 50, 0, 0",
    "local 1 10, remote 9 50, 10, 50",
    "global 1 10, local 9 50, 10, 10",
    "streamed 1 10, streamed 2 5, 5, 5"
  })
  void merges(String first, String second, long onOneNode, long onTwoNodes) throws IOException {
    for (List<String> order : List.of(List.of(first, second), List.of(second, first))) {
      CounterShards files = new CounterShards();
      CounterShards nodes = new CounterShards();
      for (String shard : order) {
        files.addFile(context(shard));
        nodes.addNode(context(shard));
      }

      assertThat(files.total()).isEqualTo(onOneNode);
      assertThat(nodes.total()).isEqualTo(onTwoNodes);
    }
  }

  private static CounterShards context(String shard) throws IOException {
    String[] words = shard.split(" ");
    Map<String, String> marks =
        Map.of("remote", "0000", "local", "00010000", "streamed", "ffff0000", "global", "00018000");
    ByteSink context = new ByteSink().put(Bytes.ofHex(marks.get(words[0]))).putLong(7).putLong(7);
    return CounterShards.parse(
        context.putLong(Long.parseLong(words[1])).putLong(Long.parseLong(words[2])).view());
  }
}
