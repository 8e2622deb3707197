// A store as plain SQL, which the database libraries can load by themselves.

import Libsql from 'libsql';
import { execFileSync } from 'node:child_process';

export function dumpSqlite(file) {
  const database = new Libsql(file);
  const schema = database
    .prepare('select type, name, sql from sqlite_master where sql is not null order by rowid')
    .all();
  const rowsOf = (table) => {
    const columns = database.prepare(`select name from pragma_table_info('${table}')`).all();
    const cells = columns.map(({ name }) => `quote("${name}")`).join(" || ',' || ");
    const rows = database.prepare(`select ${cells} as cells from "${table}"`).all();
    return rows.map((row) => `insert into "${table}" values (${row.cells});`);
  };
  const own = schema.filter(({ name }) => name !== 'sqlite_sequence');
  const lines = [
    'begin;',
    ...own.flatMap(({ type, name, sql }) => [`${sql};`, ...(type === 'table' ? rowsOf(name) : [])]),
    'delete from sqlite_sequence;',
    ...rowsOf('sqlite_sequence'),
    'commit;',
  ];
  database.close();
  return lines.join('\n');
}

/** Leaves out comments, psql's own commands, and settings that another version of PostgreSQL may not know. */
export function dumpPostgres(url) {
  const flags = ['--no-owner', '--no-privileges', '--rows-per-insert=500'];
  const dump = execFileSync('pg_dump', [...flags, url], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  return dump.replace(/^(--.*|SET \w+ = .*;|\\(un)?restrict .*)\n/gm, '');
}
