import { FAULT_FILTERS, RESULT_FILTERS, optionSetOf, type Evaluation } from '@ludus/contracts';
import { countedMatches } from '@ludus/format';
import { visible } from '../ui/format.ts';
import { Field } from '../ui/forms.tsx';
import { FAULT_DEEDS, describeResult, type Filter } from './filter.ts';

/** Beside the faults of the chosen bot, the choice that keeps those of all. */
const ANY_BOT = 'any-bot';

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

interface ControlsProps {
  readonly evaluation: Evaluation;
  readonly filter: Filter;
  readonly onChange: (changes: Filter) => void;
}

export function FilterControls({ evaluation, filter, onChange }: ControlsProps) {
  const { spec, played, summary, status } = evaluation;
  // A link may name a bot in another way, such as by its version, and the control must show that too.
  const given = [filter.bot, filter.opponent].filter((name) => name !== undefined);
  const bots = [...new Set([...spec.entrants.map(({ name }) => name), ...given])]
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => [name, visible(name)] as const);
  const results = RESULT_FILTERS.map(
    (result) =>
      [result, visible(capitalized(describeResult(result, filter.opponent, spec.seats)))] as const,
  );
  const whose = visible(filter.bot ?? 'Any bot');
  const faults = [
    ...FAULT_FILTERS.map((kind) => [kind, `${whose} ${FAULT_DEEDS[kind]}`] as const),
    ...(filter.bot === undefined ? [] : [[ANY_BOT, `Any bot ${FAULT_DEEDS.any}`] as const]),
  ];
  const anyFault = filter.bot === undefined ? 'any' : ANY_BOT;
  const chosen = { ...filter, fault: filter.faults ? anyFault : filter.fault };

  const choice = (
    key: 'bot' | 'opponent' | 'result' | 'fault',
    none: string,
    options: readonly (readonly [string, string])[],
  ) => (
    <select
      value={chosen[key] ?? ''}
      disabled={key === 'result' && filter.bot === undefined}
      onChange={({ target }) =>
        onChange({
          [key]: target.value || undefined,
          // A pairing is of two given bots.
          ...((key === 'bot' || key === 'opponent') && { pairing: undefined }),
          ...(key === 'fault' && { faults: undefined }),
          ...(key === 'fault' && target.value === ANY_BOT && { fault: undefined, faults: true }),
        })
      }
    >
      <option value="">{none}</option>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
  const set = filter.pairing === undefined ? undefined : optionSetOf(spec, filter.pairing)?.label;
  const late = summary.comparison && status !== 'running' ? played - summary.matches : 0;
  return (
    <>
      <div className="fields match-filters">
        <Field label="Bot">{choice('bot', 'Any', bots)}</Field>
        <Field label="Opponent">{choice('opponent', 'Any', bots)}</Field>
        <Field label="Result">
          {choice('result', filter.bot === undefined ? 'Choose a bot' : 'Any', results)}
        </Field>
        <Field label="Fault">{choice('fault', 'With or without', faults)}</Field>
      </div>
      {(filter.pairing !== undefined || late > 0) && (
        <div className="row">
          {filter.pairing !== undefined && (
            <label className="choice">
              <input type="checkbox" checked onChange={() => onChange({ pairing: undefined })} />
              {set ? `Only with ${visible(set)}` : `Only pairing ${filter.pairing}`}
            </label>
          )}
          {late > 0 && (
            <label className="choice">
              <input
                type="checkbox"
                checked={filter.counted === false}
                onChange={({ target }) => onChange({ counted: target.checked ? false : undefined })}
              />
              Include the {countedMatches(late)} that the test did not count
            </label>
          )}
        </div>
      )}
    </>
  );
}
