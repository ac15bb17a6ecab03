package dev.heirloom.migrate.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "OF_KEYSPACE, tmp-hd-1-Data.db, true",
    "OF_KEYSPACE, Orders-tmp-hd-1-Data.db, false",
    "OF_KEYSPACE, Orders.by_day-hd-1-Data.db, false",
    "OF_TABLE, Shop-tmp-jb-1-Data.db, true",
    "OF_TABLE, tmp-tmplink-ka-1-Data.db, true",
    "OF_TABLE, Shop-tmp-tmp-jb-1-Data.db, false",
    "OF_TABLE, Shop-Orders-tmplink-ka-1-Data.db, false",
    "OF_TABLE, tmp-lb-1-big-Data.db, false",
    "OF_TABLE, ._lb-1-big-Data.db, false"
  })
  void leavesOutUnfinishedFilesAndIndexesButNoTableCalledTmp(
      DataFiles kind, String name, boolean isListed) throws IOException {
    Files.createFile(folder.resolve(name));

    assertThat(kind.in(folder)).hasSize(isListed ? 1 : 0);
  }
}
