package dev.heirloom.cql.plan;

import dev.heirloom.cql.schema.CqlRow;
import java.util.function.Predicate;

/**
 * Which of the rows that are read count.
 *
 * @param partitionFilter tests what all rows of a partition share, so one failure skips them all
 * @param wholePartitions whether a partition that has only static cells yields a row
 */
record RowRules(
    Predicate<CqlRow> partitionFilter,
    Predicate<CqlRow> rowFilter,
    boolean wholePartitions,
    long perPartitionLimit) {}
