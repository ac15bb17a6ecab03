-- Older than the stored deletion, so it must stay hidden.
INSERT INTO trips (rider, year, day, km) VALUES ('r', 2012, 3, 1) USING TIMESTAMP 99;
SELECT * FROM trips;
SELECT day FROM trips WHERE km = 9;
SELECT day FROM trips WHERE tags CONTAINS 'rain';
SELECT * FROM dense;
SELECT comment, compaction_strategy_class FROM system.schema_columnfamilies WHERE keyspace_name = 'Kinds' AND columnfamily_name = 'Plain';
