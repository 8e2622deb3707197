import { messageOf, type OwnGameScript } from '@ludus/contracts';
import { useEffect, useState } from 'react';
import { visible } from '../../ui/format.ts';
import { Notice } from '../../ui/marks.tsx';
import { Loading } from '../../ui/states.tsx';
import { setupOf, type Story } from '../story.ts';
import { MAX_SHOWN } from './messages.ts';
import { Referee } from './referee.ts';

const OPEN_SECONDS = 20;
const DRAW_SECONDS = 5;

/** A file brings the `frame` that a server would serve. */
export type OwnGame = OwnGameScript & { readonly frame?: string };

interface Opened {
  readonly referee?: Referee;
  /** By turn, then by seat. */
  readonly words?: readonly (readonly (string | undefined)[])[];
  readonly error?: string;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown) =>
  typeof value === 'string' ? value.slice(0, MAX_SHOWN) : undefined;

/** Plays a match of a user's game through, in a sandbox that lasts as long as the component. */
export function useReferee(story: Story, own: OwnGame | undefined): Opened {
  const [opened, setOpened] = useState<Opened>({});
  useEffect(() => {
    const setup = setupOf(story);
    if (!own || !setup) return;
    const referee = new Referee(own.code, own.frame);
    const { replay } = story;
    let wanted = true;
    referee.ask({ outline: own.outline, setup, replay }, OPEN_SECONDS).then(
      (answer) => {
        const words = replay.turns.map((actions, index) =>
          actions.map((_, seat) => textOf(listOf(listOf(answer)[index])[seat])),
        );
        if (wanted) setOpened({ referee, words });
      },
      (error: unknown) => wanted && setOpened({ error: messageOf(error) }),
    );
    return () => {
      wanted = false;
      referee.close();
    };
  }, [story, own]);
  return opened;
}

export function OwnStage({
  opened: { referee, ...opened },
  turn,
}: {
  opened: Opened;
  turn: number;
}) {
  const [shown, setShown] = useState<{ turn: number; text?: string; error?: string }>();
  const [asking, setAsking] = useState(false);
  // Turns that pass while one is being drawn are skipped.
  useEffect(() => {
    if (!referee || asking || shown?.turn === turn) return;
    setAsking(true);
    void referee
      .ask(turn, DRAW_SECONDS)
      .then(
        (text) => setShown({ turn, text: textOf(text) }),
        (error: unknown) => setShown({ turn, error: messageOf(error) }),
      )
      .finally(() => setAsking(false));
  }, [referee, asking, shown, turn]);

  const error = opened.error ?? shown?.error;
  if (error !== undefined)
    return <Notice tone="bad">The game's code cannot show this position: {visible(error)}</Notice>;
  if (!shown) return <Loading />;
  return (
    <pre aria-label="Position" tabIndex={0} data-turn={shown.turn}>
      {visible(shown.text ?? '')}
    </pre>
  );
}
