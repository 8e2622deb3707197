import { botForm, openClassroom } from '#test/classroom.ts';
import { ludus } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { unzipSync, zipSync } from 'fflate';
import { readFileSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';

const PATIENTLY = { timeout: 30_000 };

/** It logs, and then fails, in words that are its author's alone. */
const botOf = (who) => `let moves = 0;
function make_move() {
  trace('log of ${who}');
  if (++moves > 2) throw new Error('fault of ${who}');
  return PASS;
}`;

let room;

function send(who, files) {
  const form = new FormData();
  for (const [name, data] of Object.entries(files)) form.append('file', new Blob([data]), name);
  return room.call(who, 'POST submissions?game=fruitbots', form);
}

beforeAll(async () => {
  room = await openClassroom();
  const { tokens } = (await room.call('admin', 'POST tokens', { names: ['ada', 'cy'] })).json;
  for (const [at, who] of ['ada', 'cy'].entries()) {
    room.tokens[who] = tokens[at].token;
    await room.call(who, 'POST bots', botForm(who, botOf(who)));
  }
});

describe("a judging's feedback", () => {
  const download = (who, id) =>
    fetch(`${room.url}/api/v1/evaluations/${id}/feedback.zip`, {
      headers: { authorization: `Bearer ${room.tokens[who]}` },
    });

  async function feedbackFor(who, id) {
    const files = unzipSync(await (await download(who, id)).bytes());
    return Object.fromEntries(
      Object.entries(files).map(([name, bytes]) => [name, String(Buffer.from(bytes))]),
    );
  }

  const wordsIn = (feedback, folder) => {
    const texts = Object.keys(feedback).flatMap((name) =>
      name.startsWith(`${folder}/`) ? feedback[name] : [],
    );
    return [...new Set(texts.join().match(/(log|fault) of (ada|cy|opponent)/g))].sort();
  };

  it("goes past another member's bot, and has none of its words", async () => {
    const cwd = tempFolder();
    const sound = "function make_move() { trace('log of opponent'); return PASS; }";
    await room.call('ada', 'POST bots', botForm('sound', sound));
    const judged = await ludus(
      'judge fruitbots ada cy --against builtin:random sound --need 1/2 --feedback out --json',
      { cwd, env: room.envOf('cy') },
    );
    const { evaluation: id } = JSON.parse(judged.stdout);

    const members = await feedbackFor('cy', id);
    expect(Object.keys(members).filter((name) => name.startsWith('ada/games/'))).toHaveLength(4);
    expect(wordsIn(members, 'ada')).toEqual([]);
    expect(wordsIn(members, 'cy')).toEqual(['fault of cy', 'log of cy']);
    for (const [name, text] of Object.entries(members))
      expect(readFileSync(path.join(cwd, 'out', name), 'utf8')).toBe(text);

    // An admin sees all, but hands each folder to one student.
    const admins = await feedbackFor('admin', id);
    expect(wordsIn(admins, 'ada')).toEqual(['fault of ada', 'log of ada']);
    expect(wordsIn(admins, 'cy')).toEqual(['fault of cy', 'log of cy']);
    expect((await download('ada', id)).status).toBe(403);
  });
});

describe("a class's upload", () => {
  /** The server's temporary files that hold anything. They have no names, and last while they are open. */
  function heldFiles() {
    const folder = `/proc/${room.pid}/fd`;
    return readdirSync(folder).filter((fd) => {
      try {
        const link = path.join(folder, fd);
        return /\/ludus-[\w-]{36} \(deleted\)$/.test(readlinkSync(link)) && statSync(link).size > 0;
      } catch {
        // It was closed meanwhile.
        return false;
      }
    }).length;
  }

  it("leaves out a student's virtual environment, as the command does", async () => {
    const work = { 'eve/bot.js': botOf('eve'), 'fay.js': botOf('fay') };
    const plain = await send('admin', work);
    const environment = { 'eve/env/pyvenv.cfg': '', 'eve/env/lib/site.py': 'pass' };
    expect(plain.text).toContain('"bot":"submissions/eve@1"');
    expect((await send('admin', { ...work, ...environment })).text).toBe(plain.text);
  });

  it.runIf(process.platform === 'linux')(
    'lets its sender upload an opponent meanwhile, and leaves no file however it ends',
    async () => {
      await expect.poll(heldFiles, PATIENTLY).toBe(0);
      const unfinished = request(`${room.url}/api/v1/submissions?game=fruitbots`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${room.tokens.admin}`,
          'content-type': 'multipart/form-data; boundary=x',
        },
      });
      unfinished.on('error', () => undefined).write('--x\r\n');
      await expect.poll(heldFiles, PATIENTLY).toBe(1);
      const opponent = await room.call('admin', 'POST bots', botForm('rival', botOf('rival')));
      expect(opponent.json).toMatchObject({ name: 'rival' });
      // The class has not been turned away to make room.
      await expect.poll(heldFiles, PATIENTLY).toBe(1);
      unfinished.destroy();

      const zip = zipSync({ 'gus.js': Buffer.from(botOf('gus')) });
      expect((await send('admin', { 'class.zip': zip.subarray(0, 40) })).status).toBe(400);
      expect((await send('admin', { 'class.zip': zip })).text).toContain('submissions/gus@1');
      await expect.poll(heldFiles, PATIENTLY).toBe(0);
    },
  );
});
