// Runs in the frame's worker, after the game's script.

import type { GameOutline } from '@ludus/contracts';
import { messageOf } from '@ludus/contracts/errors';
import { completeGame, runScript } from '@ludus/games';
import { Timeline, excerpt } from '@ludus/match';
import { MAX_SHOWN, SCRIPT_NAME, type Opening, type Question } from './messages.ts';

const MAX_WORDS = 300;

const asJson = (state: unknown) => JSON.stringify(state, undefined, 2);

function load(outline: GameOutline) {
  const script = Reflect.get(globalThis, SCRIPT_NAME) as Parameters<typeof runScript>[0];
  const definition = runScript(script, console);
  const drawText = (state: unknown) =>
    definition.drawText ? definition.drawText(state) : [asJson(state)];
  const watcher = { enter: () => undefined, leave: () => undefined, describe: String };
  // Its functions may need `this`, or lie on a prototype.
  const drawn = Object.create(definition, { drawText: { value: drawText } }) as typeof definition;
  return completeGame(drawn, outline, '', watcher);
}

function open({ outline, setup, replay }: Opening) {
  const game = load(outline);
  const timeline = setup && new Timeline(game.rules, setup, replay);
  type Position = Parameters<typeof game.drawText>[0];
  const at = (turn: number) => timeline?.at(turn) as { state: Position; previous?: Position };
  return {
    draw: (turn: number) => game.drawText(at(turn).state).join('\n'),
    dump: (turn: number) => asJson(at(turn).state.state),
    picture(turn: number) {
      if (!game.drawSvg) return undefined;
      const { state, previous } = at(turn);
      return game.drawSvg(state, previous);
    },
    describe() {
      let problem: string | undefined;
      const words = replay.turns.map((actions) =>
        actions.map((action) => {
          try {
            return action === null ? null : excerpt(game.describeAction(action), MAX_WORDS);
          } catch (error) {
            problem ??= excerpt(messageOf(error));
            return null;
          }
        }),
      );
      return { words, problem };
    },
  };
}

let match: ReturnType<typeof open> | undefined;

function answer(question: Question): unknown {
  if (question.kind === 'open') {
    match = open(question.opening);
    return undefined;
  }
  if (!match) throw new Error('no match is open');
  if (question.kind === 'describe') return match.describe();
  if (question.kind === 'picture') return match.picture(question.turn);
  return excerpt(match[question.kind](question.turn), MAX_SHOWN);
}

onmessage = ({ data }: MessageEvent<Question>) => {
  try {
    postMessage({ value: answer(data) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
};
