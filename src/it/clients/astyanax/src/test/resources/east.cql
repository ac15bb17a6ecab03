CREATE KEYSPACE east WITH replication = {'class': 'NetworkTopologyStrategy', 'us-east': 3};
CREATE TABLE east.things (k int PRIMARY KEY, l list<int>, s set<text>, m map<text, int>);
