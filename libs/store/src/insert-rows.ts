import { sql } from 'kysely';
import type { Database, Tables } from './tables.ts';

type Cell = string | number | null;
const ROWS_PER_STATEMENT = 10_000;

/** How a column is read from a row of the JSON. PostgreSQL turns no text into a number unasked. */
function readerOf(rows: readonly Record<string, Cell>[], column: string, index: number): string {
  const cell = `value ->> ${index}`;
  const example = rows.find((row) => row[column] !== null)?.[column];
  if (example === undefined) return 'null';
  if (typeof example === 'string') return cell;
  const isWhole = rows.every((row) => Number.isInteger(row[column] ?? 0));
  return `cast(${cell} as ${isWhole ? 'bigint' : 'double precision'})`;
}

/** For `ending`: a row that is there already takes these columns of the new one. */
export function onConflictUpdate(key: readonly string[], columns: readonly string[]) {
  const changes = columns.map((name) => sql`${sql.id(name)} = ${sql.id('excluded', name)}`);
  return sql`on conflict (${sql.join(key.map((name) => sql.id(name)))}) do update set ${sql.join(changes)}`;
}

/**
 * Inserts many rows through one JSON parameter, where a parameter for each value would cost more than
 * the insert. The columns are those of the first row. `ending` is SQL to follow the statement;
 * the rows that it returns are passed on.
 */
export async function insertRows<Table extends keyof Tables, Returned = never>(
  database: Database,
  table: Table,
  rows: readonly (Partial<Tables[Table]> & Record<string, Cell>)[],
  ending = sql``,
): Promise<Returned[]> {
  const columns = Object.keys(rows[0] ?? {});
  const names = sql.join(columns.map((name) => sql.id(name)));
  const values = sql.raw(columns.map((name, index) => readerOf(rows, name, index)).join());
  const returned: Returned[] = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const json = JSON.stringify(
      rows.slice(start, start + ROWS_PER_STATEMENT).map((row) => columns.map((name) => row[name])),
    );
    const source =
      database.engine === 'postgres'
        ? sql`jsonb_array_elements(${json}::jsonb)`
        : sql`json_each(${json})`;
    // Without a WHERE, SQLite reads a following ON CONFLICT as part of a join.
    const statement = sql<Returned>`insert into ${sql.table(table)} (${names}) select ${values} from ${source} where true ${ending}`;
    returned.push(...(await statement.execute(database.sql)).rows);
  }
  return returned;
}
