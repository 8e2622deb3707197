import { isDeleted, isTunable, type TuneSpec, type Tuning } from '@ludus/contracts';
import { paths } from '../app/paths.ts';
import { count, counted } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Name } from '../ui/marks.tsx';
import { Card } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';
import { FirstFaults } from './standings.tsx';

export function TuningCards({ spec, tuning }: { spec: TuneSpec; tuning: Tuning }) {
  const { generations, values, comparison, firstFault } = tuning;
  const done = generations === spec.generations;
  const verdict = comparison !== null && (
    <Link to={paths.evaluation(comparison)}>Are they stronger than the starting values?</Link>
  );
  return (
    <>
      <Card title={done ? 'Tuned values' : 'Values so far'} aside={verdict}>
        {spec.parameters.length === 0 ? (
          <p>
            {spec.entrants.slice(0, 1).some(isDeleted)
              ? 'They were erased with the bot.'
              : "A bot's parameters are for its owner and admins."}
          </p>
        ) : (
          <Table
            label="Parameters"
            rows={spec.parameters.filter(isTunable)}
            keyOf={({ name }) => name}
            columns={[
              { head: 'Parameter', className: 'lead', cell: ({ name }) => <Name>{name}</Name> },
              {
                head: 'Range',
                className: 'number muted',
                cell: ({ min, max }) => `${min} to ${max}`,
              },
              { head: 'Start', className: 'number', cell: ({ value }) => value },
              {
                head: done ? 'Tuned' : 'Now',
                className: 'number lead',
                cell: ({ name, value }) => values[name] ?? value,
              },
            ]}
          />
        )}
        <p className="note">
          After {done || `${count(generations)} of `}
          {counted(spec.generations, 'generation')}.
        </p>
      </Card>
      <FirstFaults standings={[{ bot: spec.closing.entrants[1]?.name ?? '', firstFault }]} />
    </>
  );
}
