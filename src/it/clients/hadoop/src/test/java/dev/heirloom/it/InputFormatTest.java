package dev.heirloom.it;

import static org.apache.cassandra.utils.ByteBufferUtil.EMPTY_BYTE_BUFFER;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.driver.core.Cluster;
import com.datastax.driver.core.Session;
import dev.heirloom.Heirloom;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.cassandra.hadoop.ColumnFamilyInputFormat;
import org.apache.cassandra.hadoop.ConfigHelper;
import org.apache.cassandra.hadoop.cql3.CqlConfigHelper;
import org.apache.cassandra.thrift.SlicePredicate;
import org.apache.cassandra.thrift.SliceRange;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Cassandra 2.2's input format plans its splits on the native port, and reads them by Thrift. */
class InputFormatTest {
  private static final int ROWS = 500;

  @Test
  @EnabledForJreRange(max = JRE.JAVA_21, disabledReason = "Hadoop 1 needs Subject.getSubject")
  void readsEveryRowOfAFamilyOnceInSeveralSplits() throws Exception {
    try (Heirloom server = Heirloom.builder().nativePort(0).start()) {
      fill(server);
      TaskAttemptContext task = new TaskAttemptContext(job(server), new TaskAttemptID());
      ColumnFamilyInputFormat format = new ColumnFamilyInputFormat();
      List<InputSplit> splits = format.getSplits(task);
      assertThat(splits).hasSizeGreaterThan(2);

      List<Integer> keys = new ArrayList<>();
      for (InputSplit split : splits) {
        var reader = format.createRecordReader(split, task);
        reader.initialize(split, task);
        while (reader.nextKeyValue()) {
          ByteBuffer key = reader.getCurrentKey();
          assertThat(reader.getCurrentValue().values())
              .map(cell -> cell.value)
              .containsExactly(key);
          keys.add(key.duplicate().getInt());
        }
        reader.close();
      }
      assertThat(keys.stream().sorted()).isEqualTo(IntStream.range(0, ROWS).boxed().toList());
    }
  }

  private static void fill(Heirloom server) {
    Cluster cluster =
        Cluster.builder().addContactPoint(server.host()).withPort(server.nativePort()).build();
    Session session = cluster.connect();
    session.execute(
        "CREATE KEYSPACE k WITH replication = {'class':'SimpleStrategy','replication_factor':1}");
    session.execute(
        "CREATE TABLE k.f (key int, name text, value int, PRIMARY KEY (key, name))"
            + " WITH COMPACT STORAGE");
    session.execute(
        IntStream.range(0, ROWS)
            .mapToObj("INSERT INTO k.f (key, name, value) VALUES (%1$d, 'n', %1$d);"::formatted)
            .collect(Collectors.joining("", "BEGIN BATCH ", "APPLY BATCH")));
    cluster.closeAsync();
  }

  private static Configuration job(Heirloom server) {
    Configuration job = new Configuration();
    ConfigHelper.setInputInitialAddress(job, server.host());
    ConfigHelper.setInputRpcPort(job, Integer.toString(server.port()));
    CqlConfigHelper.setInputNativePort(job, Integer.toString(server.nativePort()));
    ConfigHelper.setInputPartitioner(job, "Murmur3Partitioner");
    ConfigHelper.setInputColumnFamily(job, "k", "f");
    ConfigHelper.setInputSplitSize(job, ROWS / 5);
    ConfigHelper.setRangeBatchSize(job, 30);
    ConfigHelper.setInputSlicePredicate(
        job,
        new SlicePredicate()
            .setSlice_range(new SliceRange(EMPTY_BYTE_BUFFER, EMPTY_BYTE_BUFFER, false, 10)));
    return job;
  }
}
