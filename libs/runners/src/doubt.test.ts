import { expect, it } from 'vitest';
import { Doubt, SuspectPlay, settle } from './doubt.ts';

const giving = (value) => async () => value;
const failing = (error) => () => Promise.reject(error);
const suspect = (retraced) => giving(new SuspectPlay('slow', giving(retraced), () => 'charged'));

it.each([
  ['a play that raises no doubt', giving('first'), 'first', []],
  ['the repeat of one that is broken off', failing(new Doubt('lost')), 'repeat', ['lost']],
  ['a repeat that follows a suspect play', suspect('retraced'), 'retraced', ['slow']],
  ['the fault, if the repeat goes another way', suspect(undefined), 'charged', ['slow']],
])('counts %s', async (_name, first, counted, reasons) => {
  const doubts = [];
  const value = await settle({ first, repeat: giving('repeat') }, (why) => doubts.push(why));
  expect([value, doubts]).toEqual([counted, reasons]);
});

it.each([
  ['our own failure', { first: failing(new Error('thrown')), repeat: giving('repeat') }],
  ['a second doubt', { first: failing(new Doubt('lost')), repeat: failing(new Doubt('thrown')) }],
  ['a doubt that needs a whole new match', { first: failing(new Doubt('thrown')) }],
])('passes on %s', async (_name, plays) => {
  await expect(settle(plays, () => undefined)).rejects.toThrow('thrown');
});
