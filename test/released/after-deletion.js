// The release took a deleted bot's matches out of its evaluations, and numbered their entrants anew.

const COMMANDS = {
  tournament: 'run connect4 dice.js gone=last.js chatty.js --matches 12',
  comparison: 'compare connect4 chatty dice --against gone builtin:random --max-matches 16',
  judging: 'judge connect4 gone chatty --against gone dice --need 2/3',
  tuning: 'tune connect4 ./stacker --against gone dice --matches 16 --max-matches 16',
};

/** Has a release write such a store, and returns what it then says of it. Only the generator runs this. */
export async function fillAndDelete(user) {
  const ids = {};
  for (const [label, command] of Object.entries(COMMANDS))
    ids[label] = (await user.json(`${command} --seed 7`)).evaluation;
  const { admin, stop } = await user.serve();
  const club = { name: 'club', game: 'connect4', bots: ['dice', 'gone', 'chatty'], budget: 8 };
  ids.ladder = (await admin.post('ladders', { ...club, seed: 7 })).evaluation;
  await admin.ended(ids.ladder);
  await admin.post('ladders/club/pause');
  await admin.json('bots delete connect4 gone');

  const answers = {};
  for (const [label, id] of Object.entries(ids)) {
    answers[label] = {
      evaluation: await admin.get(`evaluations/${id}`),
      matches: await admin.getAll(`evaluations/${id}/matches`),
      verdicts: await admin.getAll(`evaluations/${id}/verdicts`),
    };
  }
  await stop();
  return answers;
}
