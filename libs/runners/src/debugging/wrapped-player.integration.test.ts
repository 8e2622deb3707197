import { IDLER, arenaWith } from '#test/arena.ts';
import { expect, it } from 'vitest';

it('runs no text of the conditions as code outside the sandbox', async () => {
  const reader = 'function make_move() { Date.now(); console.log("moved"); return PASS; }';
  const { arena, conditions, hashes } = await arenaWith([reader, IDLER]);
  const limits = { ...conditions.limits, clockScale: 'process.stderr.write("from the server")' };
  let output = '';
  const note = (text) => (output += text);
  const wrapper = { command: 'node', onOutput: note, onNotice: note, onFailure: note };
  await arena.play({
    conditions: { ...conditions, limits },
    hashes,
    seed: 1,
    first: 0,
    end: 1,
    debugging: { entrant: 0, wrapper },
  });
  expect(output).toContain('moved');
  expect(output).not.toContain('from the server');
});
