import { GoalChange, type LadderGoal } from '@ludus/contracts';
import { Field, type Answers } from '../ui/forms.tsx';

export const goalOf = (answers: Answers): GoalChange =>
  answers.check(GoalChange, {
    precision: answers.number('precision'),
    budget: answers.number('budget'),
  });

export function GoalFields({ goal: { precision, budget } }: { goal: LadderGoal }) {
  return (
    <>
      <Field label="Precision" hint="A bot rests once rated to within this Elo">
        <input name="precision" type="number" step="any" defaultValue={precision} />
      </Field>
      <Field label="Budget" hint="Or after this many matches">
        <input name="budget" type="number" defaultValue={budget} />
      </Field>
    </>
  );
}
