import type { ReactNode } from 'react';

export interface Column<Row> {
  readonly head: string;
  readonly cell: (row: Row, index: number) => ReactNode;
  /** `number` aligns it to the right, and `wide-only` drops it on a phone. */
  readonly className?: string;
}

interface TableProps<Row> {
  readonly label: string;
  /** One that is `false` is left out. */
  readonly columns: readonly (Column<Row> | false | undefined)[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string | number;
}

export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>) {
  const shown = columns.filter((column) => !!column);
  return (
    <div className="scroller">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ head, className }, place) => (
              <th key={place} scope="col" className={className}>
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row)}>
              {shown.map(({ cell, className }, place) => (
                <td key={place} className={className}>
                  {cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
