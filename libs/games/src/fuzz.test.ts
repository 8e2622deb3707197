// Feeds the games' parsers near misses.

import { SECONDS, check, edits, mutate } from '#test/fuzz.ts';
import { RULED_GAMES, bundledGame } from '#test/games.ts';
import { parseOptions, playSync, positions } from '@ludus/match';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { playAtRandom } from './conformance/matches.ts';
import { parseMap } from './filler/maps.ts';
import { Notation } from './hive/notation.ts';
import { START } from './hive/position.ts';
import { parseRequest } from './hive/serving/request.ts';

/** By protocol, or else by game. The json protocol lists its own. */
const REPLIES = {
  fruitbots: ['1', '5', '"6"'],
  filler: ['8 2', '7 1', '12 14', '11 13', '-1 -1'],
  codecombat: ['pass', '10 3.3', '0 0.0'],
  uhp: ['wS1\nok', 'bA1 wS1-\nok', 'wQ -wS1\nok', 'bQ \\bA1\nok', 'pass\nok', 'err no\nok'],
  hanze: ['["play","B","0,0"]', '["play","Q","0,1"]', '["move","0,0","1,0"]', '["pass",null,null]'],
  uci: ['bestmove e2e4', 'info score cp 9\nbestmove e7e5 ponder g1f3', 'bestmove 0000'],
  connect4: ['1', '5', '9'],
  poker: ['0', '10', '-1', '25', 'call', 'fold'],
  uno: ['-1', '5 R', '13 W', '14 B'],
};
const SHORT = {
  hive: { maxPlies: 12, openingPlies: 0 },
  poker: { hands: 3 },
  'poker-table': { hands: 2 },
};
const MAX_PROMPTS = 60;

describe('a mangled reply', { timeout: 180_000 + 1000 * SECONDS }, () => {
  const cases = RULED_GAMES.flatMap((game) =>
    game.protocols.map((protocol) => [game.rules.name, protocol.name, game.rules, protocol]),
  );

  it.each(cases)('is a move or a fault in %s over %s, and replays', (name, _, rules, protocol) => {
    const { options } = parseOptions(rules.options, SHORT[name] ?? {});
    const seats = rules.seats.min;
    const seen = { moves: 0, refusals: 0 };
    const replies = fc.array(fc.tuple(fc.nat(), edits), { minLength: 8, maxLength: MAX_PROMPTS });
    check(30, fc.nat(), replies, (seed, script) => {
      let prompts = 0;
      const answer = ({ message }) => {
        const silence = { reply: '', cpuMs: 0, log: '', fault: undefined };
        if (message.reply === 'none') return silence;
        if (prompts === script.length) return { ...silence, fault: { kind: 'crash', message: '' } };
        const [choice, changes] = script[prompts++];
        const sound = protocol.name.startsWith('json')
          ? (JSON.parse(message.text).legal ?? [0]).map((action) => JSON.stringify(action))
          : (REPLIES[protocol.name] ?? REPLIES[name.replace('-table', '')]);
        return { ...silence, reply: mutate(sound[choice % sound.length], changes) };
      };
      const protocols = new Array(seats).fill(protocol);
      const setup = { game: rules, options, seed, protocols, onIllegal: 'substitute' };
      const { outcome, replay } = playSync({ ...setup, maxLogLength: 0 }, answer);

      const stored = JSON.parse(JSON.stringify(replay));
      expect(stored.turns).toEqual(replay.turns);
      const { state } = [...positions(rules, { seats, options, seed }, stored)].at(-1);
      expect(rules.outcome(state)).toEqual(outcome);
      seen.refusals += replay.substitutions.length;
      seen.moves += replay.turns.flat().filter((action) => action !== null).length;
    });
    expect(seen.refusals).toBeGreaterThan(0);
    expect(seen.moves).toBeGreaterThan(seen.refusals);
  });
});

describe('mangled text', { timeout: 180_000 + 1000 * SECONDS }, () => {
  it('is refused as a map, or tidied into one that reads the same again', () => {
    const maps = fc.constantFrom('O...\n....\n...X\n', 'o..x\r\n', 'O\n.\n#\nX\n', 'O,.,.,X\n');
    check(500, maps, edits, (text, changes) => {
      const parsed = parseMap(mutate(text, changes));
      if ('problem' in parsed) return void expect(parsed.problem).toMatch(/^the map /);
      expect(parsed.map).toMatch(/^([!-~]+\n)+$/);
      expect(parseMap(parsed.map)).toEqual(parsed);
    });
  });

  const game = bundledGame('hive');
  const { options } = parseOptions(game.rules.options, { maxPlies: 30, openingPlies: 0 });
  const hiveMatch = (seed) => playAtRandom({ game, seats: 2, options }, { seed });

  it('is refused as a UHP move or read as one, and a sound one is read as it was written', () => {
    check(15, fc.nat(), fc.array(edits, { minLength: 30, maxLength: 30 }), (seed, changes) => {
      const [writer, reader] = [new Notation(START), new Notation(START)];
      for (const [ply, turn] of hiveMatch(seed).replay.turns.entries()) {
        const action = turn[ply % 2];
        const text = writer.play(action);
        expect(reader.parse(text)).toEqual({ action });
        const { action: [kind] = [], unreadable } = reader.parse(mutate(text, changes[ply]));
        expect(unreadable ? 'refused' : kind).toMatch(/^(refused|pass|play|move)$/);
        reader.play(action);
      }
    });
  });

  it('is refused as a Hanze request, or is a position whose moves can be listed', () => {
    const match = hiveMatch(1);
    const opening = { ...match.replay, turns: match.replay.turns.slice(0, 20) };
    const { state } = [...positions(game.rules, match, opening)].at(-1);
    const { ply, hands, board } = state.position;
    const body = JSON.stringify({ move_number: ply, hand: hands, board });
    expect(parseRequest(JSON.parse(body))).toHaveProperty('position');
    check(300, edits, (changes) => {
      let request;
      try {
        request = JSON.parse(mutate(body, changes));
      } catch {
        return;
      }
      const { position, problem } = parseRequest(request);
      const moves =
        position &&
        game.rules.legalActions({ ...state, position, maxPlies: Infinity }, position.ply % 2);
      expect((problem ?? moves).length).toBeGreaterThan(0);
    });
  });
});
