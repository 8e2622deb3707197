import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { Time } from './text.tsx';

export interface Column<Row> {
  readonly head: string;
  readonly cell: (row: Row, index: number) => ReactNode;
  readonly className?: string;
}

/** Aligned to the right. `look` is a further class. */
export const numberColumn = <Row,>(head: string, cell: Column<Row>['cell'], look = '') => ({
  head,
  cell,
  className: `number ${look}`.trim(),
});

export const timeColumn = (head: string) =>
  numberColumn<{ createdAt: string }>(head, ({ createdAt }) => <Time at={createdAt} />, 'muted');

interface TableProps<Row> {
  readonly label: string;
  readonly className?: string;
  /** One that is `false` is left out. */
  readonly columns: readonly (Column<Row> | false | undefined)[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string | number;
}

/** Whether a box is narrower than the table in it, as that was last measured with its columns side by side. */
function useIsTooNarrow() {
  const ref = useRef<HTMLDivElement>(null);
  const [isTooNarrow, setIsTooNarrow] = useState(false);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    let needed = 0;
    const measure = () => {
      if (box.scrollWidth > box.clientWidth) needed = Math.max(needed, box.scrollWidth);
      setIsTooNarrow(box.clientWidth < needed);
    };
    measure();
    const observer = new ResizeObserver(measure);
    for (const element of [box, ...box.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, isTooNarrow] as const;
}

/** Where the columns do not fit, each row becomes a block of labelled values. The first names it. */
export function Table<Row>({ label, className = '', columns, rows, keyOf }: TableProps<Row>) {
  const shown = columns.filter((column) => !!column);
  const [box, isStacked] = useIsTooNarrow();
  return (
    <div className={`scroller ${className}`} ref={box}>
      <table aria-label={label} className={isStacked ? 'stacked' : undefined}>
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
              {shown.map(({ head, cell, className }, place) => (
                <td key={place} className={className} data-head={head}>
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
