// What `ludus serve-bot` needs of Hive: each request becomes a match of one ply.

import type { Protocol } from '@ludus/match';
import type { OnePly, Problem } from '../../serving.ts';
import { moverOf, type Action, type Bug, type Position } from '../position.ts';
import { rules, stateAt, type Options } from '../rules.ts';
import { refusalIn, uhp } from '../uhp.ts';
import { Histories, type Opening } from './histories.ts';
import { parseRequest } from './request.ts';

/** When the engine places what it takes for its queen, the piece that is really in hand goes down. */
function withQueenAs(protocol: Protocol, bug: Bug): Protocol {
  return {
    ...protocol,
    converse(place) {
      const conversation = protocol.converse(place);
      const read = (reply: string) => {
        const reading = conversation.read(reply);
        const [kind, what, to] = 'action' in reading ? (reading.action as Action) : [];
        return kind === 'play' && what === 'Q' ? { action: [kind, bug, to] } : reading;
      };
      return { ...conversation, read };
    },
  };
}

function createMatchBuilder(options: Options, isBuiltin: boolean) {
  const histories = new Histories();
  return (position: Position, protocol: Protocol): OnePly | Problem => {
    const needsHistory = protocol.name === uhp.name && !isBuiltin;
    const opening: Opening | Problem = needsHistory ? histories.find(position) : { history: [] };
    if ('problem' in opening) return opening;
    const ply = needsHistory ? opening.history.length : position.ply;
    const onePly: typeof rules = {
      ...rules,
      setup: () =>
        stateAt({ ...position, ply }, opening.history, { ...options, maxPlies: ply + 1 }),
      apply(state, turn, random) {
        rules.apply(state, turn, random);
        const action = state.history.at(-1);
        if (needsHistory && action) histories.follow(position, action);
        // The bot is about to be ended, and need not hear its own move.
        return [];
      },
    };
    return {
      rules: onePly,
      protocol: opening.queenAs ? withQueenAs(protocol, opening.queenAs) : protocol,
      seat: moverOf(position),
      ply: position.ply,
    };
  };
}

export const serving = { parseRequest, createMatchBuilder, refusalIn };
