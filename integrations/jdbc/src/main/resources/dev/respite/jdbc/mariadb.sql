CREATE TABLE IF NOT EXISTS respite_rows (
  app           VARCHAR(100) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  row_key       VARCHAR(500) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
  version       BIGINT   NOT NULL,
  content       LONGBLOB NOT NULL,
  expires_at    BIGINT   NOT NULL,
  listed        BOOLEAN  NOT NULL,
  change_number BIGINT   NOT NULL,
  PRIMARY KEY (app, row_key),
  INDEX respite_rows_changes (change_number),
  INDEX respite_rows_expiry (expires_at)
) ENGINE = InnoDB;
