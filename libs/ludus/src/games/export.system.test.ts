import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { EXAMPLE_SOURCE, exampleWith } from '#test/own-games.ts';
import { LudusClient } from '@ludus/client';
import { makeUpload, readGame } from '@ludus/programs';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { exportGame, Ludus } from '../index.ts';

const REFEREE = `#!/usr/bin/env perl
$| = 1; <STDIN>; <STDIN>; $case = <STDIN>; <STDIN>;
print "###Input 0\\n$case###Output 0 1\\n"; $answer = <STDIN>;
print "###Score 0 $answer###End 0\\n";`;

let url, admin, member;
beforeAll(async () => {
  ({ url } = await startService('serve --jobs 1', { env: { LUDUS_ADMIN_TOKEN: 'secret' } }));
  admin = new LudusClient(url, 'secret');
  [{ token: member }] = (await admin.tokens.create({ names: ['ada'] })).tokens;
});

const add = async (file) => admin.addGame(makeUpload(await readGame(file)));

const echoWith = (settings, files = {}) =>
  path.join(
    tempFolder({
      'game.yaml': `name: echo\nreferee: brutaltester\nseats: 1\ncases: hidden\n${settings}`,
      referee: REFEREE,
      'hidden/one.txt': '314159',
      'hidden/one.in': '271828',
      'bots/model': 'the model answer',
      ...files,
    }),
    'game.yaml',
  );

function exportAs(token, game, fields = {}) {
  const instance = new Ludus({ server: url, token });
  const folder = path.join(tempFolder(), 'copy');
  return instance.closeAfter(exportGame(instance, { game, folder, ...fields }));
}

const textIn = ({ folder, files }) =>
  files.map((file) => readFileSync(path.join(folder, file), 'latin1')).join();

describe('an exported game', () => {
  it("plays the server's matches with no server, with its built-in bots", async () => {
    const { hash } = await add(path.resolve('examples/light-cycles/game.ts'));
    const cwd = tempFolder();
    const asMember = { cwd, env: { LUDUS_SERVER: url, LUDUS_TOKEN: member } };
    const exported = await ludusJson('games export light-cycles copy', asMember);
    expect(exported).toMatchObject({ hash, storedHash: hash });
    expect(exported.files.join(' ')).toBe(
      'game.ludus source/game.ts source/grid.ts source/picture.ts builtins/hugger.js builtins/roomy.js',
    );
    const field = 'builtin:hugger builtin:random --matches 2 --seed 7';
    const [served, offline] = await Promise.all([
      ludusJson(`run light-cycles ${field}`, asMember),
      ludusJson(`run ./copy ${field} --jobs 1`, { cwd }),
    ]);
    expect(offline.digest).toMatch(/^\w{64}$/);
    expect(offline.digest).toBe(served.digest);
    expect(await ludusJson('games export light-cycles again', { cwd })).toMatchObject({ hash });
  });

  it('is written into a new or empty folder, and nowhere else', async () => {
    const home = tempFolder({
      'rules.ts': EXAMPLE_SOURCE,
      'mine/main.js': "export { default } from '../rules.ts';",
    });
    const { hash, outline } = await add(path.join(home, 'mine/main.js'));
    const { folder, files } = await exportAs(member, outline.name);
    expect(files).toEqual(['game.ludus', 'source/game/main.js', 'source/rules.ts']);
    expect(readdirSync(path.dirname(folder))).toEqual(['copy']);
    expect((await readGame(path.join(folder, 'game.ludus'))).hash).toBe(hash);

    const taken = tempFolder({ 'game.ludus': 'mine' });
    await expect(exportAs(member, outline.name, { folder: taken })).rejects.toThrow('not empty');
    expect(readFileSync(path.join(taken, 'game.ludus'), 'utf8')).toBe('mine');
    await expect(readGame(path.join(taken, 'game.ludus'))).rejects.toThrow('that is not a game');
  });

  it('has a referee and cases only as far as the latest version shares them', async () => {
    const client = new LudusClient(url, member);
    const { hash, outline } = await add(echoWith(''));
    await expect(exportAs(member, 'echo')).rejects.toThrow('"share: referee"');
    await expect(client.readPackage(outline.referee.program)).rejects.toThrow('only the server');
    // An admin's copy may be meant for the class.
    expect(textIn(await exportAs('secret', 'echo'))).not.toMatch(/314159|model answer/);
    expect(await exportAs('secret', 'echo', { withCases: true })).toMatchObject({ hash });

    await add(echoWith('share: referee'));
    const bare = await exportAs(member, 'echo');
    expect(bare).toMatchObject({ casesLeftOut: 2, files: ['game.ludus', 'source/referee'] });
    expect(textIn(bare)).not.toContain('314159');
    await expect(exportAs(member, 'echo', { withCases: true })).rejects.toThrow('"share: all"');
    await expect(client.readPackage(outline.cases.hash)).rejects.toThrow("someone else's cases");

    const open = await add(echoWith('share: all'));
    const whole = await exportAs(member, 'echo');
    expect(textIn(whole)).toContain('314159');
    expect(whole.files).toHaveLength(4);
    expect((await readGame(path.join(whole.folder, 'game.ludus'))).hash).toBe(open.hash);

    await add(echoWith(''));
    await expect(exportAs(member, `echo@${open.hash}`)).rejects.toThrow('only an admin');
  });

  it("lets no case out among a referee's files", async () => {
    const backup = { 'old/first.txt': '314159\r\n' };
    await expect(add(echoWith('share: referee', backup))).rejects.toThrow(
      'old/first.txt holds one',
    );
    await add(echoWith('', backup));
    await expect(exportAs('secret', 'echo')).rejects.toThrow('old/first.txt holds one');
  });

  it('is not needed for a bundled game', async () => {
    const cwd = tempFolder();
    const { status, stdout } = await ludus('games export chess copy', { cwd });
    expect([status, existsSync(path.join(cwd, 'copy'))]).toEqual([0, false]);
    expect(stdout).toContain('nothing to export');
  });
});

it.each([
  ["{ random: { file: 'a.js' } }", 'every game has a bot called random'],
  ["{ a: { file: 'gone.js' } }", 'cannot read its built-in bot "a"'],
  ["{ a: { file: 'a.py' } }", 'must be a JavaScript or TypeScript file'],
  ["{ b: { file: 'b.js' } }", 'cannot import "./a.js"'],
])('refuses the built-in bots %s', async (bots, problem) => {
  const folder = exampleWith(`builtinBots: ${bots}`, {
    'a.js': "export const act = () => 'rock';",
    'b.js': "export { act } from './a.js';",
  });
  await expect(readGame(path.join(folder, 'game.js'))).rejects.toThrow(problem);
});
