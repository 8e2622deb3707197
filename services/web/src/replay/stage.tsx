import { Playthrough, type GameCatalog, type PlayableGame, type Step } from '@ludus/games';
import { PICTURES, type PictureProps } from '@ludus/games/pictures';
import { memo, useLayoutEffect, useMemo, useRef, type ComponentType, type ReactNode } from 'react';
import { visible } from '../ui/text.tsx';
import { seatNames, setupOf, type ReplayData } from './replay-data.ts';

interface BundledMatch {
  readonly game: PlayableGame;
  /** Nothing without the match's seed. */
  readonly playthrough: Playthrough | undefined;
}

/** Plays a match through once, under the rules that it was played by. Nothing if the catalog lacks them. */
export function playThrough(catalog: GameCatalog, data: ReplayData): BundledMatch | undefined {
  const game = catalog.findCode(data.conditions);
  const setup = setupOf(data);
  return game && { game, playthrough: setup && new Playthrough(game, setup, data.replay) };
}

interface BundledStageProps extends BundledMatch {
  readonly data: ReplayData;
  readonly step: Step;
}

export const BundledStage = memo(function BundledStage({
  data,
  game,
  playthrough,
  step,
}: BundledStageProps) {
  const names = useMemo(() => seatNames(data.match).map(visible), [data]);
  if (!playthrough) return null;
  const position = playthrough.at(step);
  const Picture = PICTURES[game.rules.name] as
    ComponentType<PictureProps<unknown, unknown>> | undefined;
  if (!Picture) return <pre>{game.drawText(position.state).join('\n')}</pre>;
  return <Picture {...position} names={names} />;
});

/** Tells the picture, as `--stage-height`, how much of the first screen is left for it. */
export function Stage({ children }: { children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      const top = (box.current?.getBoundingClientRect().top ?? 0) + scrollY;
      // In the next frame, since it changes the size of what is observed.
      requestAnimationFrame(() =>
        box.current?.style.setProperty('--stage-top', `${Math.round(top)}px`),
      );
    });
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  return (
    <div className="stack stage" ref={box}>
      {children}
    </div>
  );
}
