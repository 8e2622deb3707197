// The class of a judging: its drop zone, and what the server has found in it.

import {
  InputError,
  type JudgeRequest,
  type LanguageName,
  type TakenSubmission,
} from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { useEffect, useRef, useState } from 'react';
import { useAction } from '../api/hooks.ts';
import { uploadClass, type ClassProgress } from '../api/submissions.ts';
import '../bots/bots.css';
import { classFromDrop, classFromPicker, type PickedFile } from '../bots/picked-files.ts';
import { Picker, useDropTarget } from '../ui/file-input.tsx';
import { FieldError, FieldProblem, type Answers } from '../ui/forms.tsx';
import { Failure } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Badge, Name, Notice, visible } from '../ui/text.tsx';

type Pick = () => PickedFile[] | Promise<PickedFile[]>;

/** The field holds them only once the whole class is read. */
export function submissionsOf(answers: Answers): JudgeRequest['bots'] {
  const text = answers.text('class');
  if (text === undefined)
    throw new FieldError('class', 'drop the class first, and wait until it is read');
  const bots = JSON.parse(text) as JudgeRequest['bots'];
  if (bots.length === 0) throw new FieldError('class', 'every submission is left out');
  return bots;
}

const toolchainOf = (each: TakenSubmission) =>
  'bot' in each && each.needsToolchain ? each.language : undefined;

const toRequest = (each: TakenSubmission) =>
  'bot' in each ? { bot: each.bot, name: each.name } : each;

function Found({
  all,
  isLeftOut,
}: {
  all: readonly TakenSubmission[];
  isLeftOut: (each: TakenSubmission) => boolean;
}) {
  const describe = (each: TakenSubmission) =>
    'problem' in each ? (
      <>
        <Badge tone="bad">fails</Badge> {visible(each.problem)}
      </>
    ) : (
      <>
        {each.language} {isLeftOut(each) && <Badge tone="warn">left out, with no mark</Badge>}
      </>
    );
  const failingFirst = all.toSorted((one, other) => Number('bot' in one) - Number('bot' in other));
  return (
    <Table
      label="Submissions"
      className="submissions"
      rows={failingFirst.map((each, place) => ({ each, place }))}
      keyOf={({ place }) => place}
      columns={[
        { head: 'Submission', className: 'lead', cell: ({ each }) => <Name>{each.name}</Name> },
        { head: 'Found', className: 'found', cell: ({ each }) => describe(each) },
      ]}
    />
  );
}

function describeClass(all: readonly TakenSubmission[]): string {
  const unread = all.filter((each) => 'problem' in each).length;
  const failing = unread > 0 ? `, of which ${count(unread)} cannot be read and will fail` : '';
  return `${counted(all.length, 'submission')}${failing}. They are built when the judging starts.`;
}

function Reading({ progress }: { progress: ClassProgress | undefined }) {
  const done = progress?.submissions.length;
  return (
    <div className="line progress">
      <progress value={done} max={progress?.total} aria-label="Submissions read" />
      <span className="note">
        {progress ? `${count(done ?? 0)} of ${count(progress.total)} read` : 'Sending…'}
      </span>
    </div>
  );
}

/** Leaving the page, or choosing another game, ends the upload. */
function useClassUpload(game: string) {
  const [progress, setProgress] = useState<ClassProgress>();
  const stop = useRef<AbortController>(undefined);
  useEffect(() => () => stop.current?.abort(), []);
  const upload = useAction(async (pick: Pick) => {
    setProgress(undefined);
    stop.current = new AbortController();
    const files = await pick();
    if (files.length === 0) throw new InputError('there is no file to upload in that');
    return uploadClass(game, files, stop.current.signal, setProgress);
  });
  return { ...upload, progress };
}

export function ClassField({ game }: { game: string }) {
  const { mutate, isPending, data: whole, error, progress } = useClassUpload(game);
  const [skipped, setSkipped] = useState<readonly LanguageName[]>([]);
  const target = useDropTarget((drop) => mutate(classFromDrop(drop)));
  const choose = (files: File[]) => mutate(() => classFromPicker(files));
  const isLeftOut = (each: TakenSubmission) => skipped.some((one) => one === toolchainOf(each));
  const toolchains = [...new Set(whole?.flatMap((each) => toolchainOf(each) ?? []))].sort();
  const toggle = (language: LanguageName) =>
    setSkipped(
      skipped.includes(language)
        ? skipped.filter((other) => other !== language)
        : [...skipped, language],
    );
  const shown = whole ?? (isPending ? progress?.submissions : undefined) ?? [];
  const judged = whole?.filter((each) => !isLeftOut(each)).map(toRequest);
  return (
    <fieldset className="stack">
      <legend>Class</legend>
      <div className="row drop-zone" role="group" aria-label="Upload the class" {...target}>
        <div>
          <strong>Drop the class here: a zip, a tar or a folder</strong>
          <p className="note" role="status">
            {whole ? describeClass(whole) : 'Each file, folder or archive in it is one submission.'}
          </p>
        </div>
        <div className="row">
          <Picker kind="files" disabled={isPending} onPick={choose} />
          <Picker kind="a folder" disabled={isPending} onPick={choose} />
        </div>
      </div>
      <input type="hidden" name="class" value={judged ? JSON.stringify(judged) : ''} />
      {!whole && <FieldProblem name="class" />}
      <Failure error={error} />
      {isPending && <Reading progress={progress} />}
      {whole?.length === 1 && (
        <Notice tone="warn">
          It holds one submission. If that is the whole class, drop that folder itself.
        </Notice>
      )}
      {shown.length > 0 && <Found all={shown} isLeftOut={isLeftOut} />}
      {toolchains.length > 0 && (
        <div className="row" role="group" aria-label="Languages to leave out">
          <span className="note">Leave out a language that no worker has:</span>
          {toolchains.map((language) => (
            <label key={language} className="choice">
              <input
                type="checkbox"
                checked={skipped.includes(language)}
                onChange={() => toggle(language)}
              />
              {language}
            </label>
          ))}
        </div>
      )}
      {judged?.length === 0 && <FieldProblem name="class" />}
    </fieldset>
  );
}
