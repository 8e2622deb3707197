// Which bots play. The choices are made once, from the list as it was then, and only the user changes them.

import {
  isTunable,
  makeBotReference,
  parseBotReference,
  type BotVersion,
  type GameInfo,
} from '@ludus/contracts';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import { useCaller } from '../account/caller.tsx';
import {
  BotOptions,
  builtinOptions,
  latestOf,
  optionOf,
  withChosen,
} from '../bots/bot-options.tsx';
import { DropZone } from '../bots/drop-zone.tsx';
import { Field, FieldProblem } from '../ui/forms.tsx';
import { Name, Owner } from '../ui/text.tsx';

/** Up to this many are all ticked at first, and need no buttons. */
const FEW = 4;

export interface BotsProps {
  readonly game: GameInfo;
  /** By name, then by version. */
  readonly versions: readonly BotVersion[];
}

interface ChoicesProps extends BotsProps {
  readonly name: string;
  readonly legend: string;
  readonly ticked: readonly string[];
  readonly onChange: (ticked: readonly string[]) => void;
}

/** The latest version of each bot and any that is ticked, then the built-in ones. */
function BotChoices({ game, versions, name, legend, ticked, onChange }: ChoicesProps) {
  const [showsOlder, setShowsOlder] = useState(false);
  const latest = new Set(latestOf(versions));
  const shown = versions.filter(
    (version) => showsOlder || latest.has(version) || ticked.includes(makeBotReference(version)),
  );
  const options = withChosen([...shown.map(optionOf), ...builtinOptions(game)], ticked);
  const toggle = (bot: string) =>
    onChange(ticked.includes(bot) ? ticked.filter((other) => other !== bot) : [...ticked, bot]);
  const button = (label: string, onClick: () => void) => (
    <button type="button" className="button quiet" onClick={onClick}>
      {label}
    </button>
  );
  return (
    <fieldset className="stack bot-choices">
      <legend>{legend}</legend>
      <div className="row">
        {options.map(({ bot, owner }) => (
          <label key={bot} className="choice">
            <input
              type="checkbox"
              name={name}
              value={bot}
              checked={ticked.includes(bot)}
              onChange={() => toggle(bot)}
            />
            <span>
              <Name>{bot}</Name> <Owner name={owner} />
            </span>
          </label>
        ))}
      </div>
      <div className="row">
        {options.length > FEW && button('All', () => onChange(options.map(({ bot }) => bot)))}
        {options.length > FEW && button('None', () => onChange([]))}
        {latest.size < versions.length &&
          button(`${showsOlder ? 'Hide' : 'Show'} older versions`, () =>
            setShowsOlder(!showsOlder),
          )}
      </div>
      <FieldProblem name={name} />
    </fieldset>
  );
}

function Upload({ game, onUploaded }: { game: GameInfo; onUploaded: (bot: string) => void }) {
  if (!useCaller().mayCreate) return null;
  return (
    <DropZone game={game.name} onUploaded={(version) => onUploaded(makeBotReference(version))} />
  );
}

const adding = (bot: string) => (bots: readonly string[]) => [...new Set([...bots, bot])];

/** None is ticked at first. A game for one has none. */
export function Opponents({
  takesUploads = false,
  ...props
}: BotsProps & { legend: string; takesUploads?: boolean }) {
  const [ticked, setTicked] = useState<readonly string[]>([]);
  if (props.game.seats.max === 1) return null;
  return (
    <>
      <BotChoices {...props} name="against" ticked={ticked} onChange={setTicked} />
      {takesUploads && (
        // Folded away, so that a class is not dropped here.
        <details>
          <summary>Upload an opponent</summary>
          <Upload game={props.game} onUploaded={(bot) => setTicked(adding(bot))} />
        </details>
      )}
    </>
  );
}

export function TournamentBots(props: BotsProps) {
  const { game, versions } = props;
  const [ticked, setTicked] = useState<readonly string[]>(() => {
    const all = [...latestOf(versions).map(optionOf), ...builtinOptions(game)];
    return versions.length <= FEW ? all.map(({ bot }) => bot) : [];
  });
  return (
    <>
      <BotChoices {...props} name="bots" legend="Bots" ticked={ticked} onChange={setTicked} />
      <Upload game={game} onUploaded={(bot) => setTicked(adding(bot))} />
    </>
  );
}

/** As a baseline, it leaves the choice to the server, which knows the versions that were rejected. */
const EARLIER_VERSION = '';

interface Pair {
  readonly candidate: string;
  readonly baseline: string;
  /** Until then it follows the candidate. */
  readonly isBaselineChosen?: boolean;
}

function hasEarlierVersion(bot: string): boolean {
  const { version } = parseBotReference(bot);
  return typeof version === 'number' && version > 1;
}

/** `bots` are in the order in which they are proposed. */
function pairFor(candidate: string, bots: readonly string[], before?: Pair): Pair {
  const fits = (baseline: string) =>
    baseline === EARLIER_VERSION ? hasEarlierVersion(candidate) : baseline !== candidate;
  if (before?.isBaselineChosen && fits(before.baseline)) return { ...before, candidate };
  return { candidate, baseline: [EARLIER_VERSION, ...bots].find(fits) ?? EARLIER_VERSION };
}

export function ComparisonBots(props: BotsProps) {
  const preset = useSearchParams()[0].get('candidate');
  const { game, versions } = props;
  const { ownsBot } = useCaller();
  const isOwn = ({ name }: BotVersion) => Number(ownsBot(game.name, name));
  const newest = versions.toSorted(
    (one, other) => isOwn(other) - isOwn(one) || other.createdAt.localeCompare(one.createdAt),
  );
  const options = [...newest.map(optionOf), ...builtinOptions(game).toReversed()];
  const bots = options.map(({ bot }) => bot);
  const [{ candidate, baseline }, setPair] = useState(() => {
    const wanted = bots.find((bot) => bot === preset || parseBotReference(bot).name === preset);
    return pairFor(wanted ?? bots[0] ?? '', bots);
  });
  const setCandidate = (bot: string) => setPair((before) => pairFor(bot, bots, before));
  // A new bot is to be measured against the one whose place it takes.
  const takeUpload = (bot: string) =>
    setPair((before) => pairFor(bot, [before.candidate, ...bots], before));
  return (
    <>
      <div className="columns">
        <Field label="Candidate">
          <select
            name="candidate"
            value={candidate}
            onChange={({ target }) => setCandidate(target.value)}
          >
            <BotOptions options={options} chosen={candidate} />
          </select>
        </Field>
        <Field label="Baseline">
          <select
            name="baseline"
            value={baseline}
            onChange={({ target }) =>
              setPair({ candidate, baseline: target.value, isBaselineChosen: true })
            }
          >
            <option value={EARLIER_VERSION} disabled={!hasEarlierVersion(candidate)}>
              Its last version that was not rejected
            </option>
            <BotOptions
              options={options.filter(({ bot }) => bot !== candidate)}
              chosen={baseline}
            />
          </select>
        </Field>
      </div>
      <Upload game={game} onUploaded={takeUpload} />
      <Opponents {...props} legend="Opponents, if both should meet these and not each other" />
    </>
  );
}

/** Only a bot's owner and admins are told its parameters, and only they may tune it. */
const tunableIn = ({ manifest }: BotVersion) => manifest.parameters?.filter(isTunable) ?? [];

export function TuningBots(props: BotsProps) {
  const { game, versions } = props;
  const tunable = versions
    .filter((version) => tunableIn(version).length > 0)
    .toSorted((one, other) => other.createdAt.localeCompare(one.createdAt));
  const options = tunable.map(optionOf);
  const [bot, setBot] = useState(options[0]?.bot ?? '');
  const chosen = tunable.find((version) => makeBotReference(version) === bot);
  const hint = chosen
    ? tunableIn(chosen)
        .map(({ name, min, max }) => `${name} from ${min} to ${max}`)
        .join(', ')
    : 'It needs a parameter with a range in its bot.yaml, as in "parameters: { greed: { value: 1, min: 0, max: 2 } }"';
  return (
    <>
      <Field label="Bot to tune" hint={hint}>
        <select name="bot" value={bot} onChange={({ target }) => setBot(target.value)}>
          {bot === '' && <option value="">None is chosen</option>}
          <BotOptions options={options} chosen={bot} />
        </select>
      </Field>
      <Upload game={game} onUploaded={setBot} />
      <Opponents {...props} legend="Opponents, if it should beat these and not itself" />
    </>
  );
}
