import { expect, it } from 'vitest';
import { BotClock } from './bot-clock.ts';

it('keeps a bounded record of a match, however often a bot reads another time', () => {
  const clock = new BotClock();
  const call = () => {
    clock.begin(undefined);
    let last;
    for (let time = 0; time < 200_000; time++) last = clock.read(time);
    return [last, clock.readings ? clock.readings.split(',').length / 2 : 0];
  };
  expect([call(), call(), call()]).toEqual([
    [199_999, 200_000],
    [199_999, 2 ** 18 - 200_000],
    [199_999, 0],
  ]);
  clock.reset();
  expect(call()).toEqual([199_999, 200_000]);
});
