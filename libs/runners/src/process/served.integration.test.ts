import { botFiles } from '#test/files.ts';
import { ROW_MOVES, hive, hiveArena } from '#test/http-bots.ts';
import { workingSetups } from '#test/processes.ts';
import { packBot } from '@ludus/programs';
import { spawnSync } from 'node:child_process';
import { afterAll, describe, it } from 'vitest';

const SETUPS = ['bubblewrap', 'docker', 'none'].map((name) => ({ LUDUS_SANDBOX: name }));
const available = await workingSetups(SETUPS);
const LIMITS = { moveMs: 200, firstMoveMs: 2000, replyKb: 8, memoryMb: 64 };

const pack = (files) => packBot(hive, botFiles(files), { protocol: 'hanze' });

/** Never closes a connection. It runs `second` before its second answer, which is `$reply` to `$peer`. */
const perlServer = ({ second = '', port = '$ENV{PORT}', atStart = '' } = {}) =>
  pack({
    bot: `#!/usr/bin/env perl
use Socket; $| = 1;
sub open_port { socket(my $door, AF_INET, SOCK_STREAM, 0); bind($door, pack_sockaddr_in($_[0], inet_aton('localhost'))) or die $!; listen $door, 5; $door }
${atStart};
$door = open_port(${port});
while (accept(my $peer, $door)) {
  push @kept, $peer;
  my $request;
  sysread($peer, $request, 9999, length $request) until $request =~ /"move_number":(\\d+).*}$/;
  $reply = (qw(${ROW_MOVES.join(' ')}))[$1];
  print "request ", ++$count, "\\n";
  if ($count == 2) { ${second} }
  syswrite $peer, "HTTP/1.1 200 OK\\r\\nContent-Length: " . length($reply) . "\\r\\n\\r\\n$reply";
}
`,
  });

describe.concurrent.each(available)('a server under $LUDUS_SANDBOX', (setup) => {
  const { arena, play } = hiveArena(setup);
  afterAll(() => arena.close());

  it('meets itself, starts afresh for each match, and logs its stdout', async ({ expect }) => {
    const bot = await perlServer({
      second: '1 while (times)[0] + (times)[1] < 0.05; warn "busy\\n"',
    });
    const matches = await play([bot, bot], { ...LIMITS, count: 2 });
    for (const { log, fault, cpuMicros } of matches.flatMap(({ mine, theirs }) => [mine, theirs])) {
      expect({ log, fault }).toEqual({
        log: 'request 1\nrequest 2\nbusy\nrequest 3\nrequest 4\n',
        fault: null,
      });
      expect(cpuMicros.reduce((sum, micros) => sum + micros)).toBeGreaterThan(45_000);
    }
  });

  it('is found on a port of its own choice, and on PORT among others', async ({ expect }) => {
    const bots = [perlServer({ port: '0' }), perlServer({ atStart: '$side = open_port(0)' })];
    const [{ mine, theirs }] = await play(await Promise.all(bots), LIMITS);
    expect([mine.fault, theirs.fault]).toEqual([null, null]);
  });
});

describe.concurrent.each(available.slice(0, 1))('a server', (setup) => {
  const { arena, play } = hiveArena(setup);
  afterAll(() => arena.close());
  const against = async (bot, request) =>
    play(await Promise.all([bot, perlServer()]), { ...LIMITS, ...request });
  const sending = (text) => `syswrite $peer, "HTTP/1.1 ${text}"; next`;
  const FAILING = sending('500 Oops\\r\\nContent-Length: 0\\r\\n\\r\\n');

  it.for([
    ['loops', '1 while 1', 'timeout', 'more than its 200 ms of CPU time'],
    ['sleeps', 'sleep 99', 'timeout', /idle for 1400 ms without answering$/],
    ['exits', 'warn "error: bored\\n"; exit 3', 'crash', 'status 3: error: bored'],
    ['hangs up', 'close $peer; next', 'crash', 'closed the connection without answering'],
    [
      'fails',
      `warn "KeyError: 1\\n"; ${FAILING}`,
      'crash',
      'answered 500 Internal Server Error: KeyError: 1',
    ],
    [
      'only says that it is out of memory',
      `warn "MemoryError\\n"; ${FAILING}`,
      'crash',
      'Error: MemoryError',
    ],
    [
      'fails near its memory limit',
      `my $n = 2**20; push @all, "x" x $n for 1 .. 32; warn "MemoryError\\n"; ${FAILING}`,
      'memory',
      'its 64 MB',
    ],
    ['sends HTML', '$reply = "<html>"', 'illegal', 'answered with HTML'],
    ['says too much', '$reply x= 1000', 'illegal', 'longer than 8 KB'],
    [
      'never stops sending',
      'syswrite $peer, "HTTP/1.1 200 OK\\r\\n\\r\\n"; 1 while syswrite $peer, "[" x 9999',
      'illegal',
      'longer than 8 KB',
    ],
  ])('that %s loses alone', async ([, second, kind, words], { expect }) => {
    const [{ mine, theirs }] = await against(perlServer({ second }));
    expect(mine).toMatchObject({ rank: 2, fault: { kind, turn: 3 } });
    expect(mine.fault.message).toMatch(words);
    expect(theirs.fault).toBeNull();
  });

  it.for([
    [
      'in chunks',
      sending(
        '200 OK\\r\\nTransfer-Encoding: chunked\\r\\n\\r\\n13\\r\\n$reply\\r\\n0\\r\\n\\r\\n',
      ),
    ],
    [
      'up to the end of the connection',
      'syswrite $peer, "HTTP/1.0 200 OK\\r\\n\\r\\n$reply"; close $peer; next',
    ],
    ['after an interim response', 'syswrite $peer, "HTTP/1.1 100 Continue\\r\\n\\r\\n"'],
  ])('may answer %s', async ([, second], { expect }) => {
    const [{ mine }] = await against(perlServer({ second }));
    expect(mine.fault).toBeNull();
  });

  it('that reads its stdin is told to listen', async ({ expect }) => {
    const [{ mine }] = await against(perlServer({ atStart: '<STDIN>' }));
    expect(mine.fault).toMatchObject({ kind: 'timeout', turn: 1 });
    expect(mine.fault.message).toContain('listens on no port');
  });

  const hasFlask = spawnSync('python3', ['-c', 'import flask']).status === 0;
  if (!hasFlask && process.env.CI) throw new Error('In CI the python3 on the PATH must have Flask');
  if (!hasFlask) console.warn('Left out a test that needs Flask in the python3 on the PATH');
  const flaskApp = (ending) =>
    pack({
      'app.py': `from flask import Flask, request\r
import rows\r
app = Flask(__name__)\r
@app.post("/")\r
def move(): return moves[request.json["move_number"]]\r
${ending}`,
      'rows.py': `MOVES = ${JSON.stringify(ROW_MOVES)}`,
    });

  it.for(hasFlask ? ['Flask'] : [])(
    'in %s plays with or without app.run',
    async (_, { expect }) => {
      const bots = [
        flaskApp('moves = rows.MOVES'),
        flaskApp('if __name__ == "__main__": moves = rows.MOVES; app.run("localhost", debug=True)'),
      ];
      const [{ mine, theirs }] = await play(await Promise.all(bots));
      expect([mine.fault, theirs.fault]).toEqual([null, null]);
      expect(mine.log).toContain('POST / HTTP/1.1');
    },
  );
});
