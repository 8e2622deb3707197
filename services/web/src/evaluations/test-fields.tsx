// The test of a comparison, and of the comparison that ends a tuning.

import { ELO_MODELS, Hypotheses } from '@ludus/contracts';
import { Field, FieldError, type Answers } from '../ui/forms.tsx';

const DEFAULT_TEST = Hypotheses.parse({});

export function testOf(answers: Answers) {
  const elo0 = answers.number('elo0') ?? DEFAULT_TEST.elo0;
  const elo1 = answers.number('elo1') ?? DEFAULT_TEST.elo1;
  if (elo1 <= elo0)
    throw new FieldError('elo1', `must be more than the lead that is too small, which is ${elo0}`);
  const [alpha, beta] = [answers.number('alpha'), answers.number('beta')];
  return {
    test: { elo0, elo1, model: answers.text('model'), alpha, beta },
    maxMatches: answers.number('maxMatches'),
  };
}

export const TEST_FIELDS = (
  <>
    <Field label="Lead that is too small" hint="In Elo">
      <input name="elo0" type="number" step="any" placeholder={`${DEFAULT_TEST.elo0}`} />
    </Field>
    <Field label="Lead to detect" hint="A larger one takes fewer matches">
      <input name="elo1" type="number" step="any" placeholder={`${DEFAULT_TEST.elo1}`} />
    </Field>
    <Field label="Kind of Elo" hint="Of both leads">
      <select name="model" defaultValue={DEFAULT_TEST.model}>
        {ELO_MODELS.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </select>
    </Field>
    <Field label="Chance of a false yes" hint="Alpha">
      <input name="alpha" type="number" step="any" placeholder={`${DEFAULT_TEST.alpha}`} />
    </Field>
    <Field label="Chance of a false no" hint="Beta">
      <input name="beta" type="number" step="any" placeholder={`${DEFAULT_TEST.beta}`} />
    </Field>
    <Field label="Most matches" hint="Of the comparison">
      <input name="maxMatches" type="number" placeholder="as the test needs" />
    </Field>
  </>
);
