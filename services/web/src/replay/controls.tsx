import { count } from '@ludus/format';
import { useMemo } from 'react';
import { SPEEDS, type Playback } from './playback.ts';
import type { Incident } from './replay-data.ts';

const ICONS = {
  start: 'M3 3h2v10H3zM13 3v10L5.5 8z',
  back: 'M10.5 2.5L5 8l5.5 5.5 1.4-1.4L7.8 8l4.1-4.1z',
  play: 'M4.5 2.5v11l9-5.5z',
  pause: 'M4 3h3v10H4zM9 3h3v10H9z',
  forward: 'M5.5 2.5L11 8l-5.5 5.5-1.4-1.4L8.2 8 4.1 3.9z',
  end: 'M11 3h2v10h-2zM3 3v10l7.5-5z',
};
/** Marks closer than this share of the scrubber are drawn as one. */
const MARK_PLACES = 200;

interface IconButtonProps {
  readonly icon: keyof typeof ICONS;
  readonly label: string;
  readonly keys: string;
  readonly onClick: () => void;
  readonly primary?: boolean;
}

function IconButton({ icon, label, keys, onClick, primary }: IconButtonProps) {
  return (
    <button
      className={primary ? 'button icon primary' : 'button icon'}
      aria-label={label}
      title={`${label} (${keys})`}
      onClick={onClick}
    >
      <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden>
        <path d={ICONS[icon]} fill="currentColor" />
      </svg>
    </button>
  );
}

/** It is always as wide as at its end, so that nothing around it moves. */
function Counter({ noun, now, last }: { noun: string; now: number; last: number }) {
  const say = (number: number) => `${noun} ${count(number)} of ${count(last)}`;
  return (
    <span className="counter" data-widest={say(last)}>
      {say(now)}
    </span>
  );
}

interface ControlsProps {
  readonly playback: Playback;
  readonly problems: readonly Incident[];
}

function Scrubber({ playback: { turn, lastTurn: last, goTo }, problems }: ControlsProps) {
  const marks = useMemo(() => {
    const byPlace = new Map<number, Incident>();
    for (const problem of problems) {
      const place = Math.round((MARK_PLACES * problem.turn) / Math.max(last, 1));
      const held = byPlace.get(place);
      if (!held || (held.tone !== 'bad' && problem.tone === 'bad')) byPlace.set(place, problem);
    }
    // The list of faults does the same for the keyboard.
    return [...byPlace].map(([place, { turn, tone, title }]) => (
      <i
        key={place}
        data-tone={tone}
        title={`Turn ${count(turn)}: ${title}`}
        style={{ left: `${(100 * turn) / Math.max(last, 1)}%` }}
        onClick={() => goTo(turn)}
      />
    ));
  }, [problems, last, goTo]);
  return (
    <div className="scrubber">
      <div className="marks" aria-hidden>
        {marks}
      </div>
      <input
        type="range"
        aria-label="Turn"
        min={0}
        max={last}
        value={turn}
        onChange={({ target }) => goTo(target.valueAsNumber)}
      />
    </div>
  );
}

function Rounds({ playback: { step, lastRound, skipRound } }: ControlsProps) {
  const { round } = step;
  if (round === undefined || lastRound === undefined || lastRound === 1) return null;
  return (
    <div className="line cluster rounds">
      <IconButton icon="back" label="Previous round" keys="[" onClick={() => skipRound(-1)} />
      <Counter noun="Round" now={round} last={lastRound} />
      <IconButton icon="forward" label="Next round" keys="]" onClick={() => skipRound(1)} />
    </div>
  );
}

export function Controls(props: ControlsProps) {
  const { turn, lastTurn, playing, speed, setSpeed, goTo, advance, toggle } = props.playback;
  return (
    <div className="row controls" role="group" aria-label="Playback">
      <div className="line cluster">
        <IconButton icon="start" label="Start" keys="Home" onClick={() => goTo(0)} />
        <IconButton icon="back" label="Previous turn" keys="←" onClick={() => advance(-1)} />
        <IconButton
          primary
          icon={playing ? 'pause' : 'play'}
          label={playing ? 'Pause' : 'Play'}
          keys="Space"
          onClick={toggle}
        />
        <IconButton icon="forward" label="Next turn" keys="→" onClick={() => advance(1)} />
        <IconButton icon="end" label="End" keys="End" onClick={() => advance(Infinity)} />
      </div>
      <select
        aria-label="Speed"
        value={speed}
        onChange={({ target }) => setSpeed(Number(target.value))}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each} / s
          </option>
        ))}
      </select>
      <Rounds {...props} />
      <div className="turns">
        <Scrubber {...props} />
        <Counter noun="Turn" now={turn} last={lastTurn} />
      </div>
    </div>
  );
}
