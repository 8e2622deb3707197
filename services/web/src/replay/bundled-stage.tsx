import { findGame, type BundledGame } from '@ludus/games';
import { PICTURES, type PictureProps } from '@ludus/games/pictures';
import { Timeline } from '@ludus/match';
import { memo, useMemo, type ComponentType } from 'react';
import { visible } from '../ui/format.ts';
import { seatNames, setupOf, type Story, type Telling } from './story.ts';

export interface Staged extends Telling {
  readonly game: BundledGame;
  /** Nothing without the match's seed. */
  readonly timeline: Timeline | undefined;
}

/** Plays a bundled game's match through once. Nothing, if its rules are not the ones that are here. */
export function stage(story: Story): Staged | undefined {
  const { conditions, replay } = story;
  const game = findGame(conditions.game, conditions.gameHash);
  if (game?.rules.rulesVersion !== conditions.rulesVersion) return undefined;
  const deals: number[] = [];
  let round: number | undefined;
  const setup = setupOf(story);
  const timeline =
    setup &&
    new Timeline(game.rules, setup, replay, (state, turn) => {
      const now = game.roundOf?.(state);
      if (now !== round) deals.push(turn);
      round = now;
    });
  const describe = (turn: number, seat: number) => {
    const action = replay.turns[turn - 1]?.[seat] ?? null;
    return action === null ? undefined : game.describeAction(action);
  };
  return { game, timeline, deals, describe };
}

interface StageProps {
  readonly story: Story;
  readonly staged: Staged;
  readonly turn: number;
}

export const BundledStage = memo(function BundledStage({ story, staged, turn }: StageProps) {
  const { game, timeline } = staged;
  const names = useMemo(() => seatNames(story.match).map(visible), [story]);
  if (!timeline) return null;
  const position = timeline.at(turn);
  const Picture = PICTURES[game.rules.name] as
    ComponentType<PictureProps<unknown, unknown>> | undefined;
  if (!Picture) return <pre>{game.drawText(position.state).join('\n')}</pre>;
  return <Picture {...position} actions={story.replay.turns[turn - 1] ?? []} names={names} />;
});
