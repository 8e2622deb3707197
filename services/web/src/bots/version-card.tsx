import { makeBotReference, type BotVersion, type CheckedVersion } from '@ludus/contracts';
import { counted, describeCommit } from '@ludus/format';
import { api } from '../api/client.ts';
import { useAction, useDownload } from '../api/hooks.ts';
import { ActionButton } from '../ui/forms.tsx';
import { Card, Facts } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';
import { Time, visible } from '../ui/text.tsx';
import { BuildBadge, WaitingNotice, useBuild } from './builds.tsx';

const SHOWN_FILES = 12;

function Detected({ version: { manifest, hash, origin } }: { version: BotVersion }) {
  const { runner, files, seats, parameters } = manifest;
  const more = files.length - SHOWN_FILES;
  const listed = files.slice(0, SHOWN_FILES).join(', ');
  const facts = {
    Note: origin?.note,
    Commit: describeCommit(origin),
    Language: runner !== 'url' && manifest.language,
    Protocol: manifest.protocol,
    Runner: runner,
    Files: runner !== 'url' && (more > 0 ? `${listed} and ${counted(more, 'other')}` : listed),
    Build: manifest.build,
    Run: manifest.run,
    Alias: manifest.alias,
    Seat: seats && `only seat ${seats.join()}`,
    Parameters: parameters?.map(({ name, value }) => `${name} = ${value}`).join(', '),
    Hash: hash.slice(0, 12),
  };
  return <Facts facts={facts} />;
}

/** What was detected of one version, and for its owner the source and the build's output. */
export function VersionCard({ version, isOwn }: { version: CheckedVersion; isOwn: boolean }) {
  const { data: build, error } = useBuild(version, isOwn);
  const { game, name } = version;
  const save = useDownload(`${name}-${version.version}.tar.gz`, 'application/gzip', () =>
    api().bots.archive(game, makeBotReference(version)),
  );
  const check = useAction(() => api().bots.check(game, makeBotReference(version)));
  const state = build?.state ?? version.build;
  return (
    <Card title={`Version ${version.version}`} aside={<BuildBadge state={state} />}>
      {state === 'waiting' && <WaitingNotice version={version} />}
      {build?.output.trim() && state !== 'waiting' && (
        <pre role="region" aria-label="Build output" tabIndex={0}>
          {visible(build.output.trimEnd())}
        </pre>
      )}
      {!isOwn && state === 'broken' && <p className="note">Only its owner and admins see why.</p>}
      <Detected version={version} />
      {!isOwn && (
        <p className="note">
          Its files, commands, parameters, commit and note are for its owner and admins.
        </p>
      )}
      <Failure error={save.error ?? check.error ?? error} />
      {isOwn && (
        <div className="row">
          <ActionButton action={save}>Download the source</ActionButton>
          <ActionButton action={check} disabled={state === 'waiting'}>
            {build?.checkedAt ? 'Check again' : 'Build it'}
          </ActionButton>
          {build?.checkedAt && (
            <span className="note">
              Checked <Time at={build.checkedAt} />
            </span>
          )}
        </div>
      )}
    </Card>
  );
}
