import { useState } from 'react';
import { useGames } from '../api/hooks.ts';

export interface TypedUrl {
  readonly url: string;
  /** Without one, the game's default. */
  readonly protocol: string | undefined;
}

interface UrlFieldsProps {
  /** Empty if it has not been chosen yet. */
  readonly game: string;
  readonly disabled: boolean;
  readonly onAdd: (typed: TypedUrl) => void;
}

/** For a bot that is a web service. There is nothing to show in a game that cannot take one. */
export function UrlFields({ game, disabled, onAdd }: UrlFieldsProps) {
  const [url, setUrl] = useState('');
  const [chosen, choose] = useState('');
  const protocols = useGames().data?.find(({ name }) => name === game)?.urlProtocols ?? [];
  if (game && protocols.length === 0) return null;
  const isReady = !disabled && url.trim() !== '';
  const protocol = protocols.find((each) => each === chosen);
  const add = () => isReady && onAdd({ url: url.trim(), protocol });
  return (
    <div className="row url-fields">
      <input
        aria-label="Address of a web service"
        placeholder="Or the URL of a bot that is a web service"
        inputMode="url"
        // It may hold a password.
        autoComplete="off"
        spellCheck={false}
        value={url}
        onChange={({ target }) => setUrl(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          add();
        }}
      />
      {protocols.length > 1 && (
        <select
          aria-label="Its protocol"
          value={protocol ?? protocols[0]}
          onChange={({ target }) => choose(target.value)}
        >
          {protocols.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      )}
      <button type="button" className="button" aria-disabled={!isReady} onClick={add}>
        Add by URL
      </button>
    </div>
  );
}
