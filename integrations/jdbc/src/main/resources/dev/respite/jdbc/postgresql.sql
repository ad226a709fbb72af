CREATE TABLE IF NOT EXISTS respite_rows (
  app           VARCHAR(100) COLLATE "C" NOT NULL,
  row_key       VARCHAR(500) COLLATE "C" NOT NULL,
  version       BIGINT  NOT NULL,
  content       BYTEA   NOT NULL,
  expires_at    BIGINT  NOT NULL,
  listed        BOOLEAN NOT NULL,
  change_number BIGINT  NOT NULL,
  PRIMARY KEY (app, row_key)
) WITH (fillfactor = 70);

CREATE INDEX IF NOT EXISTS respite_rows_changes ON respite_rows (change_number);
