import { useEffect, useRef } from 'react';
import type { Playback } from './playback.ts';

const LEAP = 10;
/** Space presses or opens these. */
const PRESSABLE = 'button, summary, select';

/** A log always has Home and End, and a position if there is something to scroll. */
const scrollsText = (element: Element) =>
  element.matches('pre.log') ||
  (element.matches('pre') && element.scrollHeight > element.clientHeight);

/** The viewer's keys. They work wherever the focus is, except where the user has gone to use them otherwise. */
export function useKeys(playback: Playback, troubles: readonly number[]): void {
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
        f: () => goTo(troubles.find((each) => each > turn) ?? troubles[0] ?? turn),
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
