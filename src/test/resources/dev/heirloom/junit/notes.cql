CREATE TABLE IF NOT EXISTS notes (key text, name text, value text, PRIMARY KEY (key, name))
  WITH COMPACT STORAGE;
INSERT INTO notes (key, name, value) VALUES ('k', 'greeting', 'grüß dich');
