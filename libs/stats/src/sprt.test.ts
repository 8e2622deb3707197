import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addPaired, changeOf, noPairedSums } from './change.ts';
import { perfectBoundOf } from './few-samples.ts';
import { leadOf, scaleOf } from './samples.ts';
import { longestMeanLength, sequentialTest } from './sprt.ts';

const FIGURES = [
  'llr',
  'score',
  'variance',
  'elo',
  'eloLow',
  'eloHigh',
  'los',
  'nElo',
  'lowerBound',
  'upperBound',
];

// From fishtest's own statistics code at commit b8eecff, with its overshoot correction off.
// prettier-ignore
const FISHTEST = [
  ['penta large normalized', [365, 16618, 36229, 16974, 390], ['normalized', 0, 2, 0.05, 0.05], 'continue', [2.250367704, 0.5014381659, 0.03242042658, 0.9993428129, 0.07627305365, 1.92242668, 0.983077598, 1.962270793, -2.944438979, 2.944438979]],
  ['penta large logistic fail', [223, 9863, 21279, 10037, 246], ['logistic', 0.5, 2.5, 0.05, 0.05], 'H0', [-3.07412644, 0.5013205916, 0.03267689607, 0.9176431828, -0.288715627, 2.124024119, 0.9320046374, 1.794764376, -2.944438979, 2.944438979]],
  ['penta medium logistic', [34, 54, 63, 64, 75], ['logistic', 0, 20, 0.05, 0.05], 'H1', [4.60406877, 0.5793103448, 0.1131064209, 55.57978042, 28.27615976, 83.58301877, 0.999970393, 57.93559994, -2.944438979, 2.944438979]],
  ['penta medium normalized', [34, 54, 63, 64, 75], ['normalized', 0, 20, 0.05, 0.05], 'H1', [4.490196954, 0.5793103448, 0.1131064209, 55.57978042, 28.27615976, 83.58301877, 0.999970393, 57.93559994, -2.944438979, 2.944438979]],
  ['penta negative unequal errors', [332, 433, 498, 333, 334], ['normalized', 0, 5, 0.05, 0.1], 'continue', [-1.863815358, 0.4875647668, 0.1109204945, -8.642667268, -18.98450869, 1.683880163, 0.05047006698, -9.17291427, -2.251291799, 2.890371758]],
  ['penta symmetric', [10, 40, 100, 40, 10], ['logistic', -5, 5, 0.05, 0.05], 'continue', [0.0, 0.5, 0.05, 0.0, -21.56152257, 21.56152257, 0.5, 0.0, -2.944438979, 2.944438979]],
  ['penta small', [1, 3, 8, 6, 2], ['logistic', 0, 50, 0.1, 0.1], 'continue', [0.5856066625, 0.5625, 0.06171875, 43.65778777, -32.319905, 124.1084885, 0.8697241061, 61.806017, -2.197224577, 2.197224577]],
  ['penta no draws', [18, 0, 47, 0, 35], ['logistic', 0, 30, 0.05, 0.05], 'continue', [2.08698736, 0.5849983, 0.125273889, 59.64189134, 10.86293449, 110.8837603, 0.9918362067, 58.99826774, -2.944438979, 2.944438979]],
  ['penta empty tails', [0, 21, 140, 39, 0], ['normalized', 0, 10, 0.05, 0.05], 'continue', [1.174553117, 0.522499775, 0.0182460726, 15.64501088, 2.626213865, 28.70788138, 0.9907548189, 40.92161606, -2.944438979, 2.944438979]],
  ['penta all wins', [0, 0, 0, 0, 5550], ['normalized', 0, 5, 0.05, 0.05], 'H1', [111.7975551, 0.9999995495, 3.378373914e-07, 1199.826195, 1199.826195, 1199.826195, 1.0, 211336.7654, -2.944438979, 2.944438979]],
  ['penta all losses', [40, 0, 0, 0, 0], ['logistic', 0, 10, 0.05, 0.05], 'continue', [-1.167917906, 6.249375062e-05, 4.68664075e-05, -1199.826195, -1199.826195, -1063.925791, 0.0, -17940.89844, -2.944438979, 2.944438979]],
  ['penta all level', [0, 0, 200, 0, 0], ['logistic', 0, 10, 0.05, 0.05], 'H0', [-5.830128718, 0.5, 3.124937501e-06, 0.0, -0.1702369175, 0.1702369175, 0.5, 0.0, -2.944438979, 2.944438979]],
  ['penta one pair', [0, 0, 0, 1, 0], ['logistic', 0, 5, 0.05, 0.05], 'continue', [0.01430106837, 0.7487549801, 0.0009322148656, 189.6969047, 138.2097245, 250.1794276, 1.0, 2001.580551, -2.944438979, 2.944438979]],
  ['penta no games', [0, 0, 0, 0, 0], ['logistic', 0, 5, 0.05, 0.05], 'continue', [-1.03544835e-06, 0.5, 0.125, 0.0, -1199.826195, 1199.826195, 0.5, 0.0, -2.944438979, 2.944438979]],
  ['tri large normalized', [36027, 68692, 36433], ['normalized', 0, 2, 0.05, 0.05], 'continue', [0.9232934509, 0.5014381659, 0.1283347601, 0.9993428129, -0.2992768214, 2.297990371, 0.9342578476, 1.394797463, -2.944438979, 2.944438979]],
  ['tri medium', [96, 111, 136], ['logistic', 0, 20, 0.05, 0.05], 'continue', [2.56944768, 0.5583090379, 0.165696266, 40.70245819, 10.5867563, 71.44119219, 0.9960102357, 49.76841538, -2.944438979, 2.944438979]],
  ['tri no draws lopsided', [356, 0, 34], ['logistic', -10, 10, 0.05, 0.05], 'H0', [-18.53585752, 0.08718054569, 0.07957945712, -407.9861217, -480.5224183, -354.1948625, 0.0, -508.4332773, -2.944438979, 2.944438979]],
  ['tri no losses', [0, 20, 10], ['normalized', 0, 30, 0.05, 0.05], 'continue', [1.403461826, 0.6666444452, 0.05556851759, 120.3946274, 57.70763461, 191.7727978, 0.9999460447, 245.612652, -2.944438979, 2.944438979]],
];

const STANDARD = { model: 'normalized', elo0: 0, elo1: 20, alpha: 0.05, beta: 0.05 };
const PAIRS = scaleOf(5, 2);

test.each(FISHTEST)('agrees with fishtest: %s', (_, counts, settings, decision, expected) => {
  const [model, elo0, elo1, alpha, beta] = settings;
  const scale = scaleOf(counts.length, counts.length === 5 ? 2 : 1);
  const found = {
    ...sequentialTest(counts, scale, { model, elo0, elo1, alpha, beta }),
    ...leadOf(counts, scale),
  };
  expect(found.decision).toBe(decision);
  FIGURES.forEach((name, index) => {
    // Fishtest's score includes the filling of empty cells.
    if (counts.includes(0) && (name === 'score' || name === 'elo')) return;
    const tolerance = 1e-5 * Math.max(1, Math.abs(expected[index]));
    expect(Math.abs(found[name] - expected[index]), name).toBeLessThanOrEqual(tolerance);
  });
});

test.each([
  [[0, 0, 0, 1, 0], 0.75, 190.8485],
  [[1, 0, 0, 0, 0], 0, -1199.8262],
  [[18, 0, 47, 0, 35], 0.585, 59.6431],
  [[0, 20, 10], 2 / 3, 120.412],
  [[0, 0, 0, 0, 0], 0.5, 0],
])('the score and Elo of %j come from the counts alone', (counts, score, elo) => {
  const found = leadOf(counts, scaleOf(counts.length, counts.length === 5 ? 2 : 1));
  expect(found.score).toBeCloseTo(score, 12);
  expect(found.elo).toBeCloseTo(elo, 3);
});

test('any counts and hypotheses give a finite LLR, which the other side sees mirrored', () => {
  const count = fc.oneof(fc.constant(0), fc.nat(30), fc.nat(1e6));
  const counts = fc
    .constantFrom(3, 5, 25)
    .chain((cells) => fc.array(count, { minLength: cells, maxLength: cells }));
  const elos = fc.uniqueArray(fc.integer({ min: -1000, max: 1000 }), {
    minLength: 2,
    maxLength: 2,
  });
  fc.assert(
    fc.property(counts, elos, fc.constantFrom('logistic', 'normalized'), (counts, elos, model) => {
      const [elo0, elo1] = elos.toSorted((one, other) => one - other);
      const scale = scaleOf(counts.length, 2);
      const { llr } = sequentialTest(counts, scale, { ...STANDARD, model, elo0, elo1 });
      const mirrored = sequentialTest(counts.toReversed(), scale, {
        ...STANDARD,
        model,
        elo0: -elo1,
        elo1: -elo0,
      });
      expect(Number.isFinite(llr)).toBe(true);
      expect(Math.abs(llr + mirrored.llr)).toBeLessThan(1e-4 * Math.max(1, Math.abs(llr)));
    }),
    { numRuns: 1000 },
  );
});

test.each([20, 200, 400])(
  'one good pair proves nothing, and a hundred prove a lead of %i',
  (elo1) => {
    const decide = (pairs) =>
      sequentialTest([0, 0, 0, 0, pairs], PAIRS, { ...STANDARD, elo1 }).decision;
    expect([decide(1), decide(100)]).toEqual(['continue', 'H1']);
  },
);

test('a test of [0, 20] takes about 2,600 games at worst', () => {
  expect(longestMeanLength(STANDARD)).toBeCloseTo(1_046_500 / 400, -1);
});

test('few samples, or one kind of them, are provisional, and a perfect score is a bound', () => {
  const provisional = (counts) => leadOf(counts, PAIRS).provisional;
  expect(
    [
      [0, 0, 0, 1, 0],
      [0, 0, 99, 0, 0],
      [5, 5, 9, 5, 5],
      [5, 5, 10, 5, 5],
    ].map(provisional),
  ).toEqual([true, true, true, false]);
  // The rule of three: 300 in a row leave about one in a hundred.
  expect(perfectBoundOf([0, 0, 300])).toBeCloseTo(400 * Math.log10(99), -1);
  expect(perfectBoundOf([300, 0, 0])).toBeLessThan(-790);
  expect(perfectBoundOf([0, 1, 300])).toBeUndefined();
});

test('the change against an opponent has the interval of a paired t test, wider for more opponents', () => {
  const sums = noPairedSums();
  for (const [candidate, baseline] of [
    [3, 1],
    [2, 2],
    [4, 1],
    [2, 1],
    [1, 3],
  ])
    addPaired(sums, candidate, baseline, 4);
  // The differences have a mean of 0.2 and a standard error of 0.2151; t is 2.776 with 4 degrees.
  const eloAt = (gap) => 800 * Math.log10((1 + gap) / (1 - gap));
  const alone = changeOf(sums, 1);
  expect(alone).toMatchObject({ candidateScore: 0.6, baselineScore: 0.4, provisional: true });
  expect(alone.elo).toBeCloseTo(eloAt(0.2));
  expect(alone.eloLow).toBeCloseTo(eloAt(0.2 - 2.7764 * 0.21506), 0);
  expect(changeOf(sums, 5).eloLow).toBeCloseTo(eloAt(0.2 - 4.6041 * 0.21506), 0);
});

test('bounds a change to no points at all by what so many lost seeds allow', () => {
  const sums = noPairedSums();
  for (let seed = 0; seed < 70; seed++) addPaired(sums, 0, 2, 4);
  // A score of 4.2% loses 70 seeds in a row one time in twenty, and stands for -544.
  expect(changeOf(sums, 1).eloHigh).toBeGreaterThan(-544);
  expect(changeOf(sums, 1).eloHigh).toBeLessThan(-534);
});
