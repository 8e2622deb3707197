import type { Step } from '@ludus/games';
import { useCallback, useEffect, useRef, useState } from 'react';

/** In turns a second. */
export const SPEEDS = [1, 2, 5, 10, 30, 100, 300] as const;
/** Browsers refuse a page that changes its address too often. */
const ADDRESS_DELAY_MS = 350;

export interface Playback {
  readonly step: Step;
  readonly turn: number;
  readonly lastTurn: number;
  /** Of a game with rounds. */
  readonly lastRound: number | undefined;
  readonly playing: boolean;
  readonly speed: number;
  readonly setSpeed: (speed: number) => void;
  readonly toggle: () => void;
  /** These stop the play. */
  readonly goTo: (turn: number) => void;
  readonly advance: (steps: number) => void;
  /** To the start of the next round; or back to that of this one, and from there of the one before. */
  readonly skipRound: (direction: -1 | 1) => void;
}

const clamp = (place: number, last: number) => Math.max(0, Math.min(place, last));

export function linkTo({ turn, round, isUnplayed }: Step): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries({ turn, round: isUnplayed && round })) {
    if (value) url.searchParams.set(name, String(value));
    else url.searchParams.delete(name);
  }
  return url.href;
}

/** The first of that turn, or else the last of all. */
function placeOf(steps: readonly Step[], turn: number): number {
  const place = steps.findIndex((step) => step.turn >= turn);
  return place < 0 ? steps.length - 1 : place;
}

function placeInAddress(steps: readonly Step[]): number {
  const search = new URLSearchParams(location.search);
  const [turn = 0, round] = ['turn', 'round'].map(
    (name) => Math.trunc(Number(search.get(name))) || 0,
  );
  const exact = steps.findIndex((step) => step.turn === turn && step.round === round);
  return exact < 0 ? placeOf(steps, turn) : exact;
}

function startOfRound(steps: readonly Step[], from: number, direction: -1 | 1): number {
  const isStart = (place: number) => steps[place]?.round !== steps[place - 1]?.round;
  for (let place = from + direction; steps[place]; place += direction)
    if (isStart(place)) return place;
  return from;
}

/** Where a match is being watched, which the address follows. */
export function usePlayback(steps: readonly Step[]): Playback {
  const last = steps.length - 1;
  const [place, setPlace] = useState(() => placeInAddress(steps));
  const [started, setStarted] = useState(false);
  // The slowest at which the whole match takes no more than a minute or so.
  const [speed, setSpeed] = useState<number>(
    SPEEDS.find((each) => each > 1 && last / each <= 70) ?? 30,
  );
  const playing = started && place < last;
  const [step, end] = [steps[clamp(place, last)], steps[last]];
  if (!step || !end) throw new Error('a match has at least its start');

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
      if (due > 0) setPlace((shown) => clamp(shown + due, last));
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, speed, last]);

  useEffect(() => {
    if (playing) return;
    const timer = setTimeout(
      () => history.replaceState(history.state, '', linkTo(step)),
      ADDRESS_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [step, playing]);

  const move = useCallback(
    (to: (shown: number) => number) => {
      setStarted(false);
      setPlace((shown) => clamp(to(shown), last));
    },
    [last],
  );
  const goTo = useCallback((turn: number) => move(() => placeOf(steps, turn)), [move, steps]);
  return {
    step,
    turn: step.turn,
    lastTurn: end.turn,
    lastRound: end.round,
    playing,
    speed,
    setSpeed,
    goTo,
    advance: (by) => move((shown) => shown + by),
    skipRound: (direction) => move((shown) => startOfRound(steps, shown, direction)),
    toggle() {
      if (place === last) setPlace(0);
      setStarted(!playing);
    },
  };
}

const LEAP = 10;
/** Space presses or opens these. */
const PRESSABLE = 'button, summary, select';

/** A log always has Home and End, and a position if there is something to scroll. */
const scrollsText = (element: Element) =>
  element.matches('pre.log') ||
  (element.matches('pre') && element.scrollHeight > element.clientHeight);

/** The viewer's keys. They work wherever the focus is, except where the user has gone to use them otherwise. */
export function useKeys(playback: Playback, problems: readonly number[]): void {
  const { turn, goTo, advance, skipRound, toggle } = playback;
  // A control that has the focus only because it was clicked. One that was reached with Tab keeps Space.
  const clicked = useRef<Element | null>(null);
  useEffect(() => {
    const onPointer = ({ target }: PointerEvent) => {
      if (target instanceof Element) clicked.current = target.closest(PRESSABLE);
    };
    const onKey = (event: KeyboardEvent) => {
      const { key, shiftKey, target } = event;
      if (key === 'Tab') clicked.current = null;
      // AltGr, which many keyboards need for brackets, may come as Ctrl and Alt, or on a Mac as Alt.
      const isBracket = (key === '[' || key === ']') && event.altKey;
      if (event.metaKey || ((event.altKey || event.ctrlKey) && !isBracket)) return;
      if (!(target instanceof HTMLElement) || target.closest('dialog, input:not([type=range])'))
        return;
      if (key === ' ' && target.matches(PRESSABLE)) {
        if (target !== clicked.current) return;
        // Some browsers press it when the key comes up, whatever became of the key's going down.
        target.blur();
      }
      const inText = scrollsText(target);
      const act = {
        ArrowLeft: () => advance(shiftKey ? -LEAP : -1),
        ArrowRight: () => advance(shiftKey ? LEAP : 1),
        Home: () => (inText ? target.scrollTo({ top: 0 }) : goTo(0)),
        End: () => (inText ? target.scrollTo({ top: target.scrollHeight }) : advance(Infinity)),
        ' ': toggle,
        '[': () => skipRound(-1),
        ']': () => skipRound(1),
        f: () => goTo(problems.find((each) => each > turn) ?? problems[0] ?? turn),
      }[key];
      if (!act) return;
      event.preventDefault();
      act();
    };
    addEventListener('pointerdown', onPointer);
    addEventListener('keydown', onKey);
    return () => {
      removeEventListener('pointerdown', onPointer);
      removeEventListener('keydown', onKey);
    };
  });
}
