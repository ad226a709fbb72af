CREATE TABLE IF NOT EXISTS respite_rows (
  app           TEXT    NOT NULL,
  row_key       TEXT    NOT NULL,
  version       INTEGER NOT NULL,
  content       BLOB    NOT NULL,
  expires_at    INTEGER NOT NULL,
  listed        INTEGER NOT NULL,
  change_number INTEGER NOT NULL,
  PRIMARY KEY (app, row_key)
);

CREATE INDEX IF NOT EXISTS respite_rows_changes ON respite_rows (change_number);
