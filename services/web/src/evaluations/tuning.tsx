import {
  isDeleted,
  isTunable,
  tunedName,
  type Parameter,
  type TuneSpec,
  type Tuning,
} from '@ludus/contracts';
import {
  CLOSING_HEAD,
  describeGenerations,
  describeTuningFaults,
  makeParameterLines,
  whyMeaningless,
} from '@ludus/format';
import { paths } from '../app/paths.ts';
import { Copyable } from '../ui/copy.tsx';
import { Card, Link } from '../ui/page.tsx';
import { Table, numberColumn } from '../ui/table.tsx';
import { Name, Notice, visible } from '../ui/text.tsx';
import { ParameterCharts } from './parameter-charts.tsx';
import { FirstFaults } from './standings.tsx';

interface TuningProps {
  readonly spec: TuneSpec;
  readonly tuning: Tuning;
}

function Values({ spec, tuning }: TuningProps) {
  const { generations, values } = tuning;
  const done = generations === spec.generations;
  return (
    <Card
      title={done ? 'Tuned values' : 'Values so far, which have not been tested'}
      aside={<span className="note">After {describeGenerations(spec, tuning)}</span>}
    >
      {spec.parameters.length === 0 ? (
        <p>
          {spec.entrants.slice(0, 1).some(isDeleted)
            ? 'They were erased with the bot.'
            : "A bot's parameters are for its owner and admins."}
        </p>
      ) : (
        <>
          <Table<Parameter>
            label="Parameters"
            rows={spec.parameters.filter(isTunable)}
            keyOf={({ name }) => name}
            columns={[
              { head: 'Parameter', className: 'lead', cell: ({ name }) => <Name>{name}</Name> },
              numberColumn('Range', ({ min, max }) => `${min} to ${max}`, 'muted'),
              numberColumn('Start', ({ value }) => value),
              numberColumn(
                done ? 'Tuned' : 'Now',
                ({ name, value }) => values[name] ?? value,
                'lead',
              ),
            ]}
          />
          <Copyable
            label="the lines for bot.yaml"
            text={makeParameterLines(spec, tuning).join('\n')}
          />
        </>
      )}
    </Card>
  );
}

/** What the search has found. Its closing comparison is an evaluation of its own. */
export function TuningCards({ spec, tuning }: TuningProps) {
  const warning = whyMeaningless(spec, tuning);
  return (
    <>
      {warning && <Notice tone="warn">Warning: {visible(warning)}</Notice>}
      <ParameterCharts spec={spec} tuning={tuning} />
      <Values spec={spec} tuning={tuning} />
      <FirstFaults
        title={describeTuningFaults(tuning)}
        standings={[{ bot: tunedName(spec), firstFault: tuning.firstFault }]}
      />
    </>
  );
}

/** Leads over from the search to the comparison, which is `id` unless it was deleted. */
export function ClosingHead({ id }: { id: string | undefined }) {
  if (id === undefined)
    return <Notice>The comparison that tested these values was deleted.</Notice>;
  return (
    <div className="card-head">
      <h2>{CLOSING_HEAD}</h2>
      <Link to={paths.evaluation(id)}>Comparison {id}</Link>
    </div>
  );
}
