USE "Kinds";
UPDATE "Counts" SET value = value + 10 WHERE key = 'row' AND column1 = 'hits';
CREATE TABLE trips (rider text, year int, day int, bike text STATIC, km double, tags set<text>, stops list<text>, fares map<text, int>,
  PRIMARY KEY ((rider, year), day)) WITH CLUSTERING ORDER BY (day DESC);
CREATE INDEX ON trips (km);
CREATE INDEX ON trips (tags);
INSERT INTO trips (rider, year, day, bike, km, tags, stops, fares) VALUES ('r', 2012, 1, 'red', 4.5, {'rain'}, ['b', 'a'], {'tram': 2});
INSERT INTO trips (rider, year, day, km) VALUES ('r', 2012, 2, 9);
DELETE FROM trips USING TIMESTAMP 100 WHERE rider = 'r' AND year = 2012 AND day = 3;
CREATE TABLE dense (k text, c int, v text, PRIMARY KEY (k, c)) WITH COMPACT STORAGE;
INSERT INTO dense (k, c, v) VALUES ('k', 1, 'v');
