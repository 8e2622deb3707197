// What each page needs beyond its own text. A command that no entry covers is run as it stands, and
// must exit with 0. A page's folder starts with `ludus`, `examples` and the files in fixtures/PAGE.
//
//   saves     files that the page has the reader save, each from the block after "`FILE`:"
//   setup     shell commands that make what the reader already has; see also helpers.sh
//   commands  entries by a piece of a command's text. One that fits no command is a failure.
//     before    shell commands to run first
//     fill      what to put in place of each placeholder
//     status    the exit status, or statuses, that the page leads one to expect
//     skip      why the command cannot run here

const NO = 1;
const BAD_INPUT = 2;
const INCONCLUSIVE = 3;
/** For a comparison of the reader's own bots, whose outcome the page cannot know. */
const ANY_VERDICT = [0, NO, INCONCLUSIVE];

const LATEST_MATCH = { MATCH: '$(ludus matches --limit 1 | first_id)' };

/**
 * Two engines, and a book so short that a comparison on it ends after one pair of games. Those are
 * on a clock, so on a busy machine Ludus refuses to play them, with status 4.
 */
const ENGINES = `
  cp /usr/games/stockfish patched && cp /usr/games/fairy-stockfish master &&
  echo '4k3/8/8/8/8/8/3PP3/3QK3 w - -' >UHO.epd`;

export const PAGES = {
  README: {
    setup: ENGINES,
    commands: {
      'npm test': { skip: '.ci/run runs it in a fresh clone' },
      'replay MATCH': { fill: LATEST_MATCH },
      'compare fruitbots mine': {
        before: 'rm mine/* && cp examples/fruitbots/sweeper.js mine/bot.js',
      },
      'compare chess': { status: INCONCLUSIVE },
      'judge connect4': { status: NO },
      'npm pack --silent)': { skip: 'it is how --from tarball installs Ludus' },
      GIT_URL: { fill: { GIT_URL: 'file://$REPOSITORY' } },
    },
  },

  attributes: {
    commands: {
      'api=': { before: 'id=$(evaluation) && serve ludus serve' },
      '/ID/': { fill: { '/ID/': '/$id/' } },
    },
  },

  'bot-author': {
    commands: {
      'match=': { fill: { '2zgf8hn8-0-41-0': '$(ludus evaluations show | first_id)' } },
    },
  },

  compare: {
    setup: `
      ludus new fruitbots mine && ludus run fruitbots mine builtin:random --matches 2 && rm mine/* &&
      cp examples/fruitbots/sweeper.js mine/bot.js && cp examples/fruitbots/wanderer.js rival.js`,
    commands: {
      'compare fruitbots mine': { status: ANY_VERDICT },
      'git:main:bot': {
        before: `
          commit() { git add bot && git -c user.name=Reader -c user.email=reader@example.org commit -qm "$1"; } &&
          git init -qb main && mkdir bot && cp rival.js bot/bot.js && commit 'Add a bot' &&
          git update-ref refs/remotes/origin/main HEAD &&
          git switch -qc rare-fruit && cp mine/bot.js bot/bot.js`,
      },
      'ludus gate': { before: `commit 'Improve the bot'` },
    },
  },

  debugging: {
    saves: ['mine.cpp'],
    commands: {
      valgrind: { status: NO },
      '--inspect-brk': {
        skip: 'it waits for a debugger to attach, which debugging.system.test.ts does',
      },
    },
  },

  engines: {
    setup: ENGINES,
    commands: { 'compare chess': { status: INCONCLUSIVE } },
  },

  'games-for-one': {
    commands: { 'ludus judge': { status: NO } },
  },

  'http-bots': {
    saves: ['first.py'],
    commands: {
      'run connect4 http://': {
        before: 'flask --app first run --port 5000 & flask=$! && answers 5000',
      },
      'serve-bot': {
        before: 'kill $flask; wait $flask; stop_server',
        fill: { '--port 5000': '--port 5000 &' },
      },
      // This is the run against serve-bot, so it replaces the entry that starts Flask.
      '# in another terminal': { before: 'answers 5000' },
      'curl -H': {
        before: `
          export LUDUS_TOKEN=$(openssl rand -hex 32) &&
          serve LUDUS_ADMIN_TOKEN=$LUDUS_TOKEN LUDUS_URL_HOSTS=localhost:5000 ludus serve &&
          LUDUS_SERVER=http://127.0.0.1:7700`,
        fill: { 'https://bots.example.org/hive': 'http://127.0.0.1:5000' },
      },
      'itvb23ows-hive-ai': { skip: 'its two bots are on GitHub' },
    },
  },

  judge: {
    setup: `
      ludus new filler teachers-bot && ludus new filler submissions/ada && mkdir submissions/brian &&
      python3 -m zipfile -c submissions.zip submissions/*`,
    commands: {
      'ludus judge': { status: NO },
      'evaluations resume': { status: NO },
      'replay MATCH': { fill: LATEST_MATCH },
      'api=': { before: 'serve ludus serve' },
    },
  },

  ladders: {
    commands: { 'api=': { before: 'serve ludus serve' } },
  },

  'match-lists': {
    setup: 'serve ludus serve',
    commands: {
      '/ID/': {
        before: 'until ludus evaluations | grep finished; do sleep 1; done',
        fill: { ID: '$(evaluation)' },
      },
      'run.sh': { before: 'export LUDUS_SERVER=http://127.0.0.1:7700' },
    },
  },

  'moving-in': {
    setup: `
      cp -rL examples/tron game &&
      cp rider.cpp new.cpp && { echo '#define RECKLESS' && cat rider.cpp; } >old.cpp`,
    commands: {
      mvn: { skip: `it needs Maven Central; examples/tron stands in for the contest's referee` },
      'cg-brutaltester.jar': { skip: 'it is the other tool' },
      'pahcer ': { skip: 'it is the other tool' },
      'compare ./ahc039': { status: ANY_VERDICT },
      'cargo build': {
        before: `
          stop_server && mkdir tools/in && for n in $(seq 50); do echo $n >tools/in/$n.txt; done &&
          sed s/FACTOR/1/ solver.cpp >old.cpp && sed s/FACTOR/2/ solver.cpp >new.cpp`,
      },
    },
  },

  operator: {
    // pg_ctl takes PostgreSQL out of the shell's process group.
    setup: 'clean_up() { pg pg_ctl stop -D "$work/postgres" && rm -r "$work"; }',
    commands: {
      // It finds nothing if the worker died between two jobs.
      'grep again': { status: [0, 1] },
    },
  },

  'own-games': {
    saves: ['nim/game.ts', 'nim/bots/clever.js'],
    setup: 'cp nim/bots/clever.js mine.js',
    commands: { 'games export': { before: 'serve ludus serve' } },
  },

  referees: {
    saves: ['nim/game.yaml', 'nim/referee.py', 'nim/bots/clever.py', 'nim/bots/timid.py'],
    commands: { SpringChallenge2021: { skip: `the referee comes from GitHub and Maven Central` } },
  },

  teacher: {
    commands: {
      'judge connect4 --each': { status: NO },
      'bots export': { status: BAD_INPUT },
      // On its keyed seeds, Brian's weak bot fails now and then.
      'judge connect4 ada@1': { status: [0, NO] },
    },
  },

  tuning: {
    commands: {
      'ludus compare': { status: ANY_VERDICT },
      // These only show how flags are written, and a whole tuning takes a minute or two.
      'tune fruitbots mine': {
        fill: { tune: 'tune --matches 200 --max-matches 200' },
        status: ANY_VERDICT,
      },
    },
  },

  web: {
    setup: 'ludus run fruitbots --matches 2',
    commands: { 'replay MATCH': { fill: LATEST_MATCH } },
  },
};
