import './drop-zone.css';
import type { BotVersion } from '@ludus/contracts';
import { useRef, useState, type DragEvent } from 'react';
import { api } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Name } from '../ui/marks.tsx';
import { Failure } from '../ui/states.tsx';
import { fromDrop, fromPicker, type PickedBot } from './picked-files.ts';

type Pick = () => PickedBot | Promise<PickedBot>;

interface PickerProps {
  readonly kind: 'files' | 'a folder';
  readonly disabled: boolean;
  readonly onPick: (pick: Pick) => void;
}

function Picker({ kind, disabled, onPick }: PickerProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        className="button"
        aria-disabled={disabled}
        onClick={() => !disabled && input.current?.click()}
      >
        Choose {kind}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(kind === 'a folder' && { webkitdirectory: '' })}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // So that the same file can be chosen again once it is mended.
          currentTarget.value = '';
          onPick(() => fromPicker(files));
        }}
      />
    </>
  );
}

interface DropZoneProps {
  readonly game: string;
  /** Makes each upload a version of this bot. Otherwise the user may type a name. */
  readonly name?: string;
  /** It is waited for, and what it throws is shown. */
  readonly onUploaded?: (version: BotVersion) => unknown;
}

/** Uploads a bot as a file, a folder or an archive. It may stand inside a form, and adds no field to it. */
export function DropZone({ game, name, onUploaded }: DropZoneProps) {
  const [isOver, setOver] = useState(false);
  const [typed, setTyped] = useState('');
  const upload = useAction(async (pick: Pick) => {
    const { files, name: folder } = await pick();
    const chosen = name ?? (typed.trim() || folder);
    const settings = chosen === undefined ? {} : { name: chosen };
    const version = await api().uploadBot({ game, files, settings });
    setTyped('');
    await onUploaded?.(version);
    return version;
  });
  const { isPending, data: uploaded } = upload;

  const hover = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setOver(true);
  };
  const drop = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setOver(false);
    if (!isPending) upload.mutate(fromDrop(event.dataTransfer));
  };
  return (
    <div className="stack">
      <div
        className="drop-zone"
        role="group"
        aria-label="Upload a bot"
        data-over={isOver}
        onDragOver={hover}
        onDragLeave={() => setOver(false)}
        onDrop={drop}
      >
        <div>
          <strong>
            Drop {name === undefined ? 'a bot' : 'a new version'} here: a file, a folder or an
            archive
          </strong>
          <p className="note" role="status">
            {isPending && 'Uploading…'}
            {!isPending && !uploaded && 'Its language is detected from its files.'}
            {uploaded && (
              <>
                <Link to={paths.bot(uploaded.game, uploaded.name)}>
                  <Name>{uploaded.name}</Name>
                </Link>{' '}
                is uploaded as version {uploaded.version}.
              </>
            )}
          </p>
        </div>
        <div className="row">
          {name === undefined && (
            <input
              aria-label="Name of the bot"
              placeholder="Name (optional)"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
            />
          )}
          <Picker kind="files" disabled={isPending} onPick={upload.mutate} />
          <Picker kind="a folder" disabled={isPending} onPick={upload.mutate} />
        </div>
      </div>
      <Failure error={upload.error} />
    </div>
  );
}
