import { sql } from 'kysely';
import type { Database, Tables } from './tables.ts';

/** A column of numbers has no nulls. */
type Cell = string | number | null;
const ROWS_PER_STATEMENT = 10_000;

/**
 * Inserts many rows through one JSON parameter, where a parameter for each value would cost more than
 * the insert. `ending` is SQL to follow the statement; the rows that it returns are passed on.
 */
export async function insertRows<Table extends keyof Tables, Returned = never>(
  database: Database,
  table: Table,
  rows: readonly (Partial<Tables[Table]> & Record<string, Cell>)[],
  ending = sql``,
): Promise<Returned[]> {
  const columns = Object.entries<Cell>(rows[0] ?? {});
  const names = sql.join(columns.map(([name]) => sql.id(name)));
  const values = sql.join(
    columns.map(([, cell], index) =>
      sql.raw(
        typeof cell === 'number' ? `cast(value ->> ${index} as bigint)` : `value ->> ${index}`,
      ),
    ),
  );
  const returned: Returned[] = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const json = JSON.stringify(
      rows.slice(start, start + ROWS_PER_STATEMENT).map((row) => Object.values<Cell>(row)),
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
