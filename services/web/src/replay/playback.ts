import { useCallback, useEffect, useState } from 'react';

/** In turns a second. */
export const SPEEDS = [1, 2, 5, 10, 30, 100, 300] as const;
/** Browsers refuse a page that changes its address too often. */
const ADDRESS_DELAY_MS = 350;
const LEAP = 10;

export interface Playback {
  readonly turn: number;
  readonly last: number;
  readonly playing: boolean;
  readonly speed: number;
  readonly setSpeed: (speed: number) => void;
  /** Both stop the play. */
  readonly goTo: (turn: number) => void;
  readonly step: (turns: number) => void;
  readonly toggle: () => void;
}

const clamp = (turn: number, last: number) => Math.max(0, Math.min(turn, last));

export function linkTo(turn: number): string {
  const url = new URL(location.href);
  if (turn > 0) url.searchParams.set('turn', String(turn));
  else url.searchParams.delete('turn');
  return url.href;
}

function turnInAddress(): number {
  return Math.trunc(Number(new URLSearchParams(location.search).get('turn'))) || 0;
}

/** Where a match is being watched, which the address follows. */
export function usePlayback(last: number): Playback {
  const [turn, setTurn] = useState(() => clamp(turnInAddress(), last));
  const [started, setStarted] = useState(false);
  // The slowest at which the whole match takes no more than a minute or so.
  const [speed, setSpeed] = useState<number>(
    SPEEDS.find((each) => each > 1 && last / each <= 70) ?? 30,
  );
  const playing = started && turn < last;

  useEffect(() => {
    if (!playing) return;
    // Counted by the clock, so that a slow picture skips turns and keeps the speed.
    let [since, owed] = [performance.now(), 0];
    let frame = requestAnimationFrame(function tick() {
      const now = performance.now();
      owed += (Math.min(now - since, 250) * speed) / 1000;
      since = now;
      const due = Math.floor(owed);
      owed -= due;
      if (due > 0) setTurn((shown) => clamp(shown + due, last));
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, speed, last]);

  useEffect(() => {
    if (playing) return;
    const timer = setTimeout(
      () => history.replaceState(history.state, '', linkTo(turn)),
      ADDRESS_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [turn, playing]);

  const move = useCallback(
    (to: (shown: number) => number) => {
      setStarted(false);
      setTurn((shown) => clamp(to(shown), last));
    },
    [last],
  );
  const goTo = useCallback((wanted: number) => move(() => wanted), [move]);
  return {
    turn,
    last,
    playing,
    speed,
    setSpeed,
    goTo,
    step: (turns) => move((shown) => shown + turns),
    toggle() {
      if (turn === last) setTurn(0);
      setStarted(!playing);
    },
  };
}

/** The nearest of these turns, which are in order, before or after the one on show. */
export const neighbour = (turns: readonly number[], turn: number, direction: -1 | 1) =>
  direction > 0 ? turns.find((each) => each > turn) : turns.findLast((each) => each < turn);

export function useKeys(
  { turn, last, goTo, step, toggle }: Playback,
  deals: readonly number[],
  troubles: readonly number[],
): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const { key, shiftKey, target } = event;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      // These have a use of their own for the key.
      const owners = `select, dialog, input:not([type=range])${key === ' ' ? ', button, summary' : ''}`;
      if (target instanceof Element && target.closest(owners)) return;
      const act = {
        ArrowLeft: () => step(shiftKey ? -LEAP : -1),
        ArrowRight: () => step(shiftKey ? LEAP : 1),
        Home: () => goTo(0),
        End: () => goTo(last),
        ' ': toggle,
        '[': () => goTo(neighbour(deals, turn, -1) ?? turn),
        ']': () => goTo(neighbour(deals, turn, 1) ?? turn),
        f: () => goTo(neighbour(troubles, turn, 1) ?? troubles[0] ?? turn),
      }[key];
      if (!act) return;
      event.preventDefault();
      act();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}
