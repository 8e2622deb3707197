import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { EXAMPLE, exampleWith } from '#test/own-games.ts';
import { LudusClient } from '@ludus/client';
import { readGame } from '@ludus/programs';
import { appendFileSync, cpSync, existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { botsBeside, gameFileAt } from './games.ts';

describe("a user's own game", () => {
  it('is found by its folder, with the bots beside it', () => {
    const folder = tempFolder({
      'Game.JS': '',
      'bots/a.py': '',
      'bots/README.md': '',
      'bots/.x': '',
    });
    expect(botsBeside(gameFileAt(folder))).toEqual([path.join(folder, 'bots', 'a.py')]);
    expect(gameFileAt('chess')).toBeUndefined();
    expect(() => gameFileAt('./chess')).toThrow('there is no file or folder');
    expect(() => gameFileAt(path.join(folder, 'bots'))).toThrow('holds no game.ts or game.js');
  });

  it('plays the bots beside it, and replays when its files are gone', async () => {
    const cwd = tempFolder();
    const folder = exampleWith('', { 'bots/rock.js': 'const act = () => "rock";' });
    const { evaluation, game, standings } = await ludusJson(`run ${folder} --matches 2 --jobs 1`, {
      cwd,
    });
    expect([game, ...standings.map(({ bot }) => bot).sort()]).toEqual([
      'rock-paper-scissors',
      'random',
      'rock',
    ]);
    rmSync(folder, { recursive: true });
    const { status, stdout } = await ludus(`replay ${evaluation}-0-0-0 --verify --boards`, { cwd });
    expect(stdout).toContain('3 of 3 rounds played');
    expect(status).toBe(0);
  });

  it('is blamed for a drawing that fails, and is not replaced by another version', async () => {
    const cwd = tempFolder();
    const folder = exampleWith('drawText: () => "one line"');
    const { evaluation } = await ludusJson(`run ${folder} --matches 2 --jobs 1`, { cwd });
    const replay = (flags = '') => ludus(`replay ${evaluation}-0-0-0${flags}`, { cwd });
    expect(await replay()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(
        'rock-paper-scissors is broken: drawText returned "one line"',
      ),
    });
    expect(await replay(` --game ${EXAMPLE}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/the game given is \S+@\w{12}, but this was played with \S+@/),
    });
  });

  it('passes the conformance suite, as the example', async () => {
    const cwd = tempFolder();
    expect(await ludusJson(`games check ${EXAMPLE}`, { cwd })).toMatchObject({ passed: true });
    expect(existsSync(path.join(cwd, '.ludus'))).toBe(false);
  });

  it('is added to a server only by its admin, and is run by no client outside a sandbox', async () => {
    const { url } = await startService('serve --jobs 1', { env: { LUDUS_ADMIN_TOKEN: 'secret' } });
    const admin = new LudusClient(url, 'secret');
    const pack = (members) => readGame(path.join(exampleWith(members), 'game.js'));
    const sound = await pack('drawText: () => ["the code ran"]');
    const broken = await pack('outcome: () => "first"');
    await expect(new LudusClient(url).addGame(sound.bytes)).rejects.toThrow('needs a token');

    async function evaluate(game) {
      const { id } = await admin.submit({ game, matches: 2 });
      await expect.poll(async () => (await admin.getProgress(id)).status).not.toBe('running');
      return admin.getEvaluation(id);
    }
    await admin.addGame(sound.bytes);
    await admin.addGame(broken.bytes);
    expect(await evaluate('rock-paper-scissors')).toMatchObject({
      status: 'rejected',
      played: 0,
      error: expect.stringMatching(/^the game .* is broken: .* seed \d+, outcome returned "first"/),
    });
    const { id, status } = await evaluate(`rock-paper-scissors@${sound.hash}`);
    expect(status).toBe('finished');

    const env = { LUDUS_SERVER: url, LUDUS_TOKEN: 'secret' };
    const shown = await ludus(`replay ${id}-0-0-0`, { env });
    expect(shown.stdout).toContain('After 3 turns');
    expect(shown.stdout).not.toContain('the code ran');
    expect(await ludus(`replay ${id}-0-0-0 --verify --sandbox none`, { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('outside a sandbox'),
    });
  });

  it("is the server's for a member who has the organiser's folder, unless that differs", async () => {
    const cwd = tempFolder({ 'mine.js': 'const act = () => "paper";' });
    const name = path.basename(EXAMPLE);
    cpSync(EXAMPLE, path.join(cwd, name), { recursive: true });
    const { url } = await startService('serve --jobs 1', { env: { LUDUS_ADMIN_TOKEN: 'secret' } });
    const admin = new LudusClient(url, 'secret');
    const { tokens } = await admin.tokens.create({ names: ['ada'] });
    const asMember = { cwd, env: { LUDUS_SERVER: url, LUDUS_TOKEN: tokens[0].token } };
    const { hash } = await admin.addGame((await readGame(path.join(EXAMPLE, 'game.ts'))).bytes);
    const fieldOf = async (game) =>
      (await ludusJson(`run ${game} mine.js --matches 2`, asMember)).standings
        .map(({ bot }) => bot)
        .sort();

    expect(await fieldOf(name)).toEqual(['mine', 'random']);
    expect((await ludus(`games add ${name}`, asMember)).stderr).toContain('only an admin');
    appendFileSync(path.join(cwd, name, 'game.ts'), '// edited');
    expect(await ludus(`run ${name} mine.js`, asMember)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`give ${name}@${hash} as GAME`),
    });
    expect(await fieldOf(`${name}@${hash}`)).toEqual(['mine', 'random']);
  });
});
