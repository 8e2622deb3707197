import fc from 'fast-check';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { jsonProtocol } from './json-protocol.ts';
import { forIsolate } from './protocol.ts';

const PLACE = { seat: 1, seats: 2, options: { rounds: 9, map: 'a\nfile' } };

/** It answers with its turn, and then spoils every part of it. */
const ECHO = `function act(turn) {
  const text = JSON.stringify(turn);
  turn.options.rounds = 0;
  turn.legal?.reverse().push('spoilt');
  if (typeof turn.legal?.[1] === 'object') turn.legal[1].spoilt = true;
  turn.events.push('spoilt');
  return text;
}`;

function seatInIsolate() {
  const { transport, converse } = forIsolate(jsonProtocol);
  const handle = runInNewContext(`${ECHO};(${transport.adapter})('', {})`);
  return { conversation: converse(PLACE), handle };
}

const stretch = fc.record({
  legal: fc.constantFrom(['a', 1, true], ['a', 2, true], ['a'], [{ to: 1 }, 'a'], [], undefined),
  views: fc.array(fc.option(fc.jsonValue(), { nil: undefined }), { minLength: 1, maxLength: 9 }),
  event: fc.option(fc.jsonValue(), { nil: undefined, freq: 2 }),
});

it('gives an isolate the turns that it gives a process, whatever the bot did to earlier ones', () => {
  let bareViews = 0;
  fc.assert(
    fc.property(fc.array(stretch, { maxLength: 6 }), (stretches) => {
      const { conversation, handle } = seatInIsolate();
      const asProcess = jsonProtocol.converse(PLACE);
      // One list throughout, as a game that keeps it in its state would give.
      const kept = [];
      for (const { legal, views, event } of stretches) {
        kept.splice(0, Infinity, ...(legal ?? []));
        if (event !== undefined) for (const each of [conversation, asProcess]) each.hear(event);
        for (const view of views) {
          const { text } = conversation.prompt(view, () => legal && kept);
          if (!text.includes('"seats"')) bareViews++;
          expect(`${JSON.parse(handle(text))}\n`).toBe(
            asProcess.prompt(view, () => legal && kept).text,
          );
        }
      }
    }),
  );
  expect(bareViews).toBeGreaterThan(20);
});
