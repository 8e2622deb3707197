import { BUILTIN_PREFIX, makeBotReference, type BotVersion, type GameInfo } from '@ludus/contracts';
import { useState } from 'react';
import { useCaller } from '../account/caller.ts';
import { DropZone } from '../bots/drop-zone.tsx';
import { visible } from '../ui/format.ts';
import { Field } from '../ui/forms.tsx';
import { Name } from '../ui/marks.tsx';

interface BotsProps {
  readonly game: GameInfo;
  /** By name, then by version. */
  readonly versions: readonly BotVersion[];
}

const builtinsOf = ({ builtinBots }: GameInfo) =>
  builtinBots.map(({ name }) => BUILTIN_PREFIX + name);

/** The latest version of each bot, then the built-in ones. */
function BotChoices({
  game,
  versions,
  name,
  legend,
  ticked,
}: BotsProps & { name: string; legend: string; ticked?: (bot: string) => boolean }) {
  const latest = [...new Map(versions.map((version) => [version.name, version])).values()];
  const choices = [
    ...latest.map((version) => ({ label: version.name, value: makeBotReference(version) })),
    ...builtinsOf(game).map((value) => ({ label: value, value })),
  ];
  const tickAll = (button: HTMLElement, checked: boolean) =>
    button
      .closest('fieldset')
      ?.querySelectorAll('input')
      .forEach((box) => (box.checked = checked));
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className="row">
        {choices.map(({ label, value }) => (
          <label key={value} className="choice">
            <input type="checkbox" name={name} value={value} defaultChecked={ticked?.(value)} />
            <Name>{label}</Name>
          </label>
        ))}
        {choices.length > 4 &&
          [true, false].map((checked) => (
            <button
              key={String(checked)}
              type="button"
              className="button quiet"
              onClick={({ currentTarget }) => tickAll(currentTarget, checked)}
            >
              {checked ? 'All' : 'None'}
            </button>
          ))}
      </div>
    </fieldset>
  );
}

function Upload({ game, onUploaded }: { game: GameInfo; onUploaded: (bot: string) => void }) {
  if (!useCaller().mayCreate) return null;
  return (
    <DropZone game={game.name} onUploaded={(version) => onUploaded(makeBotReference(version))} />
  );
}

export function TournamentBots(props: BotsProps) {
  const [areFew] = useState(props.versions.length <= 4);
  const [uploads, setUploads] = useState<readonly string[]>([]);
  const ticked = (bot: string) => areFew || uploads.includes(bot);
  return (
    <>
      <BotChoices {...props} name="bots" legend="Bots" ticked={ticked} />
      <Upload game={props.game} onUploaded={(bot) => setUploads([...uploads, bot])} />
    </>
  );
}

export function ComparisonBots({ preset, ...props }: BotsProps & { preset: string | null }) {
  const [uploaded, setUploaded] = useState<string>();
  const wanted = uploaded ?? preset ?? '';
  const newest = props.versions.toSorted((one, other) =>
    other.createdAt.localeCompare(one.createdAt),
  );
  const all = [...newest.map(makeBotReference), ...builtinsOf(props.game).toReversed()];
  const chosen =
    newest.find((version) => [version.name, makeBotReference(version)].includes(wanted)) ??
    newest[0];
  const candidate = chosen ? makeBotReference(chosen) : all[0];
  // Which earlier version it is, only the server knows.
  const baseline = chosen && chosen.version > 1 ? '' : all.find((bot) => bot !== candidate);
  const options = all.map((bot) => (
    <option key={bot} value={bot}>
      {visible(bot)}
    </option>
  ));
  return (
    <>
      {/* The key has an upload choose both anew. */}
      <div className="columns" key={candidate}>
        <Field label="Candidate">
          <select name="candidate" defaultValue={candidate}>
            {options}
          </select>
        </Field>
        <Field label="Baseline">
          <select name="baseline" defaultValue={baseline}>
            <option value="">Its last version that was not rejected</option>
            {options}
          </select>
        </Field>
      </div>
      <Upload game={props.game} onUploaded={setUploaded} />
      <BotChoices
        {...props}
        name="against"
        legend="Opponents, if both should meet these and not each other"
      />
    </>
  );
}
