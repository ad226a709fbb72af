/** Keeps blocks and budgets in PostgreSQL, MariaDB or SQLite. */
@NullMarked
package dev.respite.jdbc;

import org.jspecify.annotations.NullMarked;
