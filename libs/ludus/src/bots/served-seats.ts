// Offers a bot through `json-http`. Each seat of each match gets a bot of its own, which lives from
// that seat's first request to its end, so it plays as it would if the caller ran it itself.

import type { Conditions } from '@ludus/contracts';
import type { Problem } from '@ludus/games';
import {
  sampleSeed,
  withoutFiles,
  type Answer,
  type Fault,
  type Message,
  type OptionValues,
} from '@ludus/match';
import { Sitting, startOf, type Arena, type Player } from '@ludus/runners';
import { randomUUID } from 'node:crypto';
import { z } from 'zod';

/** Each holds a sandbox. */
export const MAX_SERVED_SEATS = 32;

const TurnRequest = z.object({
  match: z.string().min(1).max(200),
  sequence: z.int().min(1),
  seat: z.int().min(0),
  seats: z.int().min(1),
  options: z.record(z.string(), z.unknown()),
  events: z.array(z.unknown()),
});
/** With the keys that only the bot reads. */
export type TurnRequest = z.infer<typeof TurnRequest>;

export function parseTurnRequest(body: unknown): { readonly position: TurnRequest } | Problem {
  const [issue] = TurnRequest.safeParse(body).error?.issues ?? [];
  // The body itself, whose keys keep their order.
  if (!issue) return { position: body as TurnRequest };
  return { problem: `not a json-http turn: ${[...issue.path, issue.message].join(': ')}` };
}

/** The reply is as the bot gave it, since only the caller has the match and can judge it. */
export type TurnReply =
  | { readonly reply: string; readonly session: string }
  | { readonly fault: Fault; readonly log: string }
  | Problem;

interface Seated {
  readonly ask: (request: TurnRequest) => Promise<Answer>;
  readonly leave: () => void;
}

interface Session {
  readonly id: string;
  readonly seated: Promise<Seated>;
  /** Its last request, which is sent again if a connection closes at the wrong moment. */
  sequence: number;
  answer: Promise<Answer>;
}

/** As the bot's own protocol words it. */
function promptFor({ protocol }: Player, request: TurnRequest): Message {
  const options = request.options as OptionValues;
  const turn =
    protocol.transport.kind === 'http'
      ? request
      : {
          ...request,
          match: undefined,
          sequence: undefined,
          options: request.sequence === 1 ? options : withoutFiles(options),
        };
  return { text: `${JSON.stringify(turn)}\n`, reply: 'one' };
}

export class ServedSeats {
  /** By match and seat. The one that has waited longest for a request is first. */
  private readonly sessions = new Map<string, Session>();
  private begun = 0;

  constructor(
    private readonly arena: Pick<Arena, 'withPlayer'>,
    private readonly bot: { hash: string; conditions: Conditions; seed: number },
  ) {}

  async ask(request: TurnRequest): Promise<TurnReply> {
    const { match, seat, sequence } = request;
    const key = `${seat} ${match}`;
    let session = this.sessions.get(key);
    const expected = (session?.sequence ?? 0) + 1;
    if (sequence !== expected && sequence !== session?.sequence)
      return {
        problem: session
          ? `this seat's next request is number ${expected}, not ${sequence}`
          : `this seat's earlier turns are not known: it has ended, or more than ${MAX_SERVED_SEATS} were playing`,
      };
    if (!session) session = this.begin(request);
    else if (sequence === expected) {
      const { seated, answer } = session;
      session.sequence = sequence;
      session.answer = answer.then(async (last) =>
        last.fault ? last : (await seated).ask(request),
      );
    }
    this.sessions.delete(key);
    this.sessions.set(key, session);

    const { id, answer } = session;
    const { reply, fault, log } = await answer.catch((error: unknown) => {
      this.end(id);
      throw error;
    });
    if (!fault) return { reply, session: id };
    this.end(id);
    return { fault, log };
  }

  end(sessionId: string): void {
    for (const [key, { id, seated, answer }] of this.sessions) {
      if (id !== sessionId) continue;
      this.sessions.delete(key);
      // Whoever waits for the answer hears of a failure.
      void Promise.allSettled([seated, answer]).then(([bot]) => {
        if (bot.status === 'fulfilled') bot.value.leave();
      });
    }
  }

  close(): void {
    for (const { id } of this.sessions.values()) this.end(id);
  }

  private begin(request: TurnRequest): Session {
    const [stalest] = this.sessions.values();
    if (stalest && this.sessions.size === MAX_SERVED_SEATS) this.end(stalest.id);
    const seated = this.sit(request);
    return {
      id: randomUUID(),
      seated,
      sequence: 1,
      answer: seated.then(({ ask }) => ask(request)),
    };
  }

  private sit({ seat, seats }: TurnRequest): Promise<Seated> {
    const { hash, conditions } = this.bot;
    const seed = sampleSeed(this.bot.seed, this.begun++);
    return new Promise((resolve, reject) => {
      const play = async (player: Player) => {
        const [control] = startOf(conditions, seed, [player]).timeControls ?? [];
        if (!control) throw new Error('the seat has no time control');
        // The caller's match cannot be played again, so every fault counts.
        player.sit(seat, seed, true);
        const sitting = new Sitting(player);
        const tell = (message: Message, isFirst: boolean) =>
          sitting.ask({ seat, message, budgetMs: isFirst ? control.firstMoveMs : control.moveMs });
        const conversation = player.protocol.converse({ seat, seats, options: conditions.options });
        for (const message of conversation.open(null)) await tell(message, true);
        const ask = (request: TurnRequest) =>
          tell(promptFor(player, request), request.sequence === 1);
        await new Promise<void>((leave) => resolve({ ask, leave }));
        await sitting.leave();
      };
      this.arena.withPlayer(conditions, hash, play).catch(reject);
    });
  }
}
