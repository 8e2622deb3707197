import { Playthrough, findGame, type PlayableGame, type Step } from '@ludus/games';
import { PICTURES, type PictureProps } from '@ludus/games/pictures';
import { memo, useMemo, type ComponentType } from 'react';
import { visible } from '../ui/text.tsx';
import { seatNames, setupOf, type ReplayData } from './replay-data.ts';

export interface Staged {
  readonly game: PlayableGame;
  /** Nothing without the match's seed. */
  readonly playthrough: Playthrough | undefined;
}

/** Plays a bundled game's match through once. Nothing, if its rules are not the ones that are here. */
export function stage(story: ReplayData): Staged | undefined {
  const { conditions, replay } = story;
  const game = findGame(conditions.game, conditions.gameHash);
  if (game?.rules.rulesVersion !== conditions.rulesVersion) return undefined;
  const setup = setupOf(story);
  return { game, playthrough: setup && new Playthrough(game, setup, replay) };
}

interface StageProps {
  readonly story: ReplayData;
  readonly staged: Staged;
  readonly step: Step;
}

export const BundledStage = memo(function BundledStage({ story, staged, step }: StageProps) {
  const { game, playthrough } = staged;
  const names = useMemo(() => seatNames(story.match).map(visible), [story]);
  if (!playthrough) return null;
  const position = playthrough.at(step);
  const Picture = PICTURES[game.rules.name] as
    ComponentType<PictureProps<unknown, unknown>> | undefined;
  if (!Picture) return <pre>{game.drawText(position.state).join('\n')}</pre>;
  return <Picture {...position} names={names} />;
});
