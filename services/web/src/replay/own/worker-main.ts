// Runs in the frame's worker, after the game's script.

import type { GameOutline } from '@ludus/contracts';
import { completeGame, runScript } from '@ludus/games';
import { Timeline, excerpt } from '@ludus/match';
import { MAX_SHOWN, SCRIPT_NAME, type Opening, type Question } from './messages.ts';

const MAX_WORDS = 300;

function load(outline: GameOutline) {
  const script = Reflect.get(globalThis, SCRIPT_NAME) as Parameters<typeof runScript>[0];
  const definition = runScript(script, console);
  const drawText = (state: unknown) =>
    definition.drawText?.(state) ?? [JSON.stringify(state, undefined, 2)];
  const watcher = { enter: () => undefined, leave: () => undefined, describe: String };
  // Its functions may need `this`, or lie on a prototype.
  const drawn = Object.create(definition, { drawText: { value: drawText } }) as typeof definition;
  return completeGame(drawn, outline, '', watcher);
}

let draw: ((turn: number) => string) | undefined;

function open({ outline, setup, replay }: Opening) {
  const game = load(outline);
  const timeline = new Timeline(game.rules, setup, replay);
  draw = (turn) => {
    const position = timeline.at(turn).state as Parameters<typeof game.drawText>[0];
    return excerpt(game.drawText(position).join('\n'), MAX_SHOWN);
  };
  return replay.turns.map((actions) =>
    actions.map((action) =>
      action === null ? null : excerpt(game.describeAction(action), MAX_WORDS),
    ),
  );
}

onmessage = ({ data }: MessageEvent<Question>) => {
  try {
    postMessage({ value: typeof data === 'number' ? draw?.(data) : open(data) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
