package dev.heirloom.rocks;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactionJobInfo;
import org.rocksdb.CompressionOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.HyperClockCache;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.Status;
import org.rocksdb.StringAppendOperator;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WALRecoveryMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How RocksDB is set up, and the native objects that this takes. */
final class DatabaseOptions implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("rocksdb");
  private static final long MEBIBYTE = 1 << 20;

  /** This fits the usual limit of 1,024 descriptors. Looking up the real one would slow a start. */
  private static final int FIRST_OPEN_FILES = 200;

  // These leave the cache's table and its number of shards to RocksDB.
  private static final long SIZE_TO_FIT = 0;
  private static final int SHARD_TO_FIT = -1;

  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
  private final ErrorsToLog errors = new ErrorsToLog();
  private final DamageListener damage = new DamageListener();
  private final Options options = own(new Options());

  /** What is known of the database. */
  enum Opening {
    NEW,
    EXISTING,
    /** It may have writes in RocksDB's own log, which opening moves to table files. */
    FORMAT_1,
    /** No file is changed. */
    READ_ONLY,
    /** Read-only too, for a salvage. It reads no filter, so a damaged one costs no data. */
    RESCUE,
    /** A throwaway copy that shares its table files with the real one, and is never compacted. */
    SHADOW
  }

  DatabaseOptions(Opening opening, long cacheBytes) {
    options
        .setCreateIfMissing(opening == Opening.NEW)
        .setDisableAutoCompactions(opening == Opening.SHADOW)
        .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
        .setMergeOperator(own(new StringAppendOperator("")))
        // Otherwise one bad block, or one failure to open a file, stops all writes for good.
        .setParanoidChecks(opening != Opening.NEW && opening != Opening.EXISTING)
        .setListeners(List.of(own(damage)))
        // What is in memory is also in the commit log, or can be worked out again.
        .setAvoidFlushDuringShutdown(true)
        .setWriteBufferSize(64 * MEBIBYTE)
        .setMaxWriteBufferNumber(8)
        .setAllowConcurrentMemtableWrite(false)
        // A fold asks of every row whether it exists.
        .setMemtablePrefixBloomSizeRatio(0.02)
        .setMemtableWholeKeyFiltering(true)
        // Reserving room for the log and manifest would make an empty store look large.
        .setAllowFAllocate(false)
        .setMaxOpenFiles(FIRST_OPEN_FILES)
        .setStatsDumpPeriodSec(0)
        .setStatsPersistPeriodSec(0)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setBottommostCompressionType(CompressionType.ZSTD_COMPRESSION)
        .setBottommostCompressionOptions(own(new CompressionOptions()).setLevel(1).setEnabled(true))
        .setTableFormatConfig(tableFormat(opening, cacheBytes))
        .setLogger(own(errors));
    // A row used as a queue leaves a trail of deleted keys, which each read of its head must cross.
    options.setTablePropertiesCollectorFactory(
        List.of(
            own(
                TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(
                    512, 256, 0))));
  }

  Options get() {
    return options;
  }

  String lastError() {
    return errors.last;
  }

  boolean compactionMetDamage() {
    return damage.met;
  }

  @Override
  public void close() {
    owned.forEach(AbstractNativeReference::close);
  }

  /**
   * Indexes and filters are partitioned and live in the cache, so memory does not grow with data.
   */
  private BlockBasedTableConfig tableFormat(Opening opening, long cacheBytes) {
    return new BlockBasedTableConfig()
        .setBlockSize(8_192)
        .setBlockCache(own(new HyperClockCache(cacheBytes, SIZE_TO_FIT, SHARD_TO_FIT, false)))
        .setFilterPolicy(opening == Opening.RESCUE ? null : own(new BloomFilter()))
        .setIndexType(IndexType.kTwoLevelIndexSearch)
        .setPartitionFilters(true)
        .setCacheIndexAndFilterBlocks(true)
        .setPinL0FilterAndIndexBlocksInCache(true);
  }

  private <T extends AbstractNativeReference> T own(T reference) {
    owned.add(reference);
    return reference;
  }

  private static final class DamageListener extends AbstractEventListener {
    private volatile boolean met;

    DamageListener() {
      super(EnabledEventCallback.ON_COMPACTION_COMPLETED);
    }

    @Override
    public void onCompactionCompleted(RocksDB rocks, CompactionJobInfo job) {
      if (job.status().getCode() == Status.Code.Corruption) {
        met = true;
      }
    }
  }

  /**
   * One log is easier to watch than two, and RocksDB's own would be on the disk that is failing.
   */
  private static final class ErrorsToLog extends org.rocksdb.Logger {
    private volatile String last = "";

    ErrorsToLog() {
      super(InfoLogLevel.ERROR_LEVEL);
    }

    @Override
    protected void log(InfoLogLevel level, String message) {
      if (level != InfoLogLevel.HEADER_LEVEL) {
        // A message starts with RocksDB's source line and job number, in brackets.
        last = message.replaceFirst("^(\\[[^]]*] )+", "");
        LOG.error(last);
      }
    }
  }
}
