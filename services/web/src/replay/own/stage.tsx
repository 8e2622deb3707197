import { messageOf } from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import { useEffect, useState } from 'react';
import { Loading } from '../../ui/states.tsx';
import { Notice, visible } from '../../ui/text.tsx';
import { setupOf, type ReplayData } from '../replay-data.ts';
import { MAX_SHOWN } from './messages.ts';
import { OwnPicture, loadPicture, type Picture } from './picture.tsx';
import { SandboxedMatch, type OwnGame } from './sandbox.ts';

interface Described {
  /** By turn, then by seat. */
  readonly words?: readonly (readonly (string | undefined)[])[];
  /** Why some are missing. */
  readonly problem?: string | undefined;
}

interface Drawn {
  readonly turn: number;
  readonly picture?: Picture;
  readonly text?: string | undefined;
  readonly problem?: string;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown) =>
  typeof value === 'string' ? value.slice(0, MAX_SHOWN) : undefined;

/** The actions of a user's game in its own words. They have a sandbox to themselves, so that no position waits for them. */
export function useDescribed({ replay }: ReplayData, own: OwnGame | undefined): Described {
  const [described, setDescribed] = useState<Described>({});
  useEffect(() => {
    if (!own) return;
    const sandboxed = new SandboxedMatch(own, { outline: own.outline, setup: undefined, replay });
    let wanted = true;
    void sandboxed
      .ask({ kind: 'describe' })
      .then(
        (answer) => {
          const given = Object(answer) as Record<string, unknown>;
          const words = replay.turns.map((actions, index) =>
            actions.map((_, seat) => textOf(listOf(listOf(given.words)[index])[seat])),
          );
          if (wanted) setDescribed({ words, problem: textOf(given.problem) });
        },
        (error: unknown) => wanted && setDescribed({ problem: messageOf(error) }),
      )
      .finally(() => sandboxed.close());
    return () => {
      wanted = false;
      sandboxed.close();
    };
  }, [replay, own]);
  return described;
}

export function DescribingProblem({ problem }: Described) {
  if (problem === undefined) return null;
  return (
    <Notice tone="warn">
      Moves that the game's code cannot describe are shown as JSON: {visible(excerpt(problem))}
    </Notice>
  );
}

/** Where the drawing fails, the state stands in for it. */
async function drawAsText(sandboxed: SandboxedMatch, turn: number): Promise<Drawn> {
  try {
    return { turn, text: textOf(await sandboxed.ask({ kind: 'draw', turn })) };
  } catch (error) {
    const text = await sandboxed.ask({ kind: 'dump', turn }).then(textOf, () => undefined);
    return { turn, text, problem: messageOf(error) };
  }
}

/** Where the picture fails, the text stands in for it. */
async function draw(sandboxed: SandboxedMatch, turn: number): Promise<Drawn> {
  try {
    const svg = await sandboxed.ask({ kind: 'picture', turn });
    if (typeof svg === 'string') return { turn, picture: await loadPicture(svg) };
  } catch (error) {
    const drawn = await drawAsText(sandboxed, turn);
    return { ...drawn, problem: messageOf(error) };
  }
  return drawAsText(sandboxed, turn);
}

/** Plays a match of a user's game through, in a sandbox that lasts as long as the component. */
export function OwnStage({ data, own, turn }: { data: ReplayData; own: OwnGame; turn: number }) {
  const [sandboxed, setSandboxed] = useState<SandboxedMatch>();
  const [shown, setShown] = useState<Drawn>();
  const [asking, setAsking] = useState(false);
  useEffect(() => {
    const opening = { outline: own.outline, setup: setupOf(data), replay: data.replay };
    const started = new SandboxedMatch(own, opening);
    setSandboxed(started);
    return () => started.close();
  }, [data, own]);
  // Turns that pass while one is being drawn are skipped.
  useEffect(() => {
    if (!sandboxed || asking || shown?.turn === turn) return;
    setAsking(true);
    void draw(sandboxed, turn).then((drawn) => {
      setShown(drawn);
      setAsking(false);
    });
  }, [sandboxed, asking, shown, turn]);

  if (!shown) return <Loading />;
  return (
    <>
      {shown.problem !== undefined && (
        <Notice tone="bad">
          The game's code cannot draw this position: {visible(shown.problem)}
        </Notice>
      )}
      {shown.picture && (
        <OwnPicture picture={shown.picture} turn={shown.turn} isStale={shown.turn !== turn} />
      )}
      {shown.text !== undefined && (
        <pre
          aria-label="Position"
          aria-busy={shown.turn !== turn}
          tabIndex={0}
          data-turn={shown.turn}
        >
          {visible(shown.text)}
        </pre>
      )}
    </>
  );
}
