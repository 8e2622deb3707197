import {
  CLASS_PREFIX,
  DEFAULT_PASS_MARK,
  JudgeRequest,
  combineOptions,
  splitValues,
  type BotVersion,
  type GameInfo,
} from '@ludus/contracts';
import { useCaller } from '../account/caller.tsx';
import { Field, FieldError, type Answers } from '../ui/forms.tsx';
import { Opponents, type BotsProps } from './bot-fields.tsx';
import { ClassField, submissionsOf } from './class-field.tsx';
import { commonOf } from './condition-fields.tsx';

/** Hundreds of students would bury the opponents. */
const isSubmission = ({ name }: BotVersion) => name.startsWith(CLASS_PREFIX);

function passMarkOf({ seats }: GameInfo, answers: Answers) {
  const [wins, games] = [answers.number('wins'), answers.number('games')];
  if (seats.max > 1) return { need: { wins, games } };
  const needScore = answers.number('needScore');
  if (wins === undefined) return { needScore, matches: games };
  if (games === undefined) throw new FieldError('games', 'say of how many matches');
  return { needScore, need: { wins, games } };
}

export function judgingOf(game: GameInfo, answers: Answers): JudgeRequest {
  const bots = submissionsOf(answers);
  const against = answers.list('against');
  if (game.seats.max > 1 && against.length === 0)
    throw new FieldError('against', 'choose at least one opponent');
  const mark = passMarkOf(game, answers);
  if ((mark.need?.wins ?? 0) > (mark.need?.games ?? 0))
    throw new FieldError('wins', 'must not be more than the games');
  const common = commonOf(game, answers);
  const { shared, sets } = combineOptions(
    Object.entries(common.options).map(([key, text]) => [key, splitValues(text)]),
  );
  return answers.check(JudgeRequest, {
    ...common,
    ...mark,
    bots,
    against,
    options: Object.fromEntries(shared),
    sets: sets.map(({ label, set }) => ({ label, options: Object.fromEntries(set) })),
  });
}

const WINS_FIELDS = (
  <>
    <Field label="Wins needed" hint="A draw is not a win">
      <input name="wins" type="number" min={1} required defaultValue={DEFAULT_PASS_MARK.wins} />
    </Field>
    <Field label="Games" hint="Against each opponent">
      <input name="games" type="number" min={1} required defaultValue={DEFAULT_PASS_MARK.games} />
    </Field>
  </>
);

const SCORE_FIELDS = (
  <>
    <Field label="Score needed" hint="The mean must reach it, with no failure">
      <input name="needScore" type="number" step="any" required />
    </Field>
    <Field label="Matches">
      <input name="games" type="number" min={1} placeholder="every case, or 100" />
    </Field>
    <Field label="Matches that must reach it" hint="In place of the mean">
      <input name="wins" type="number" min={1} placeholder="the mean decides" />
    </Field>
  </>
);

export function JudgingFields({ game, versions }: BotsProps) {
  return (
    <>
      {useCaller().mayCreate && <ClassField game={game.name} />}
      <Opponents
        game={game}
        versions={versions.filter((version) => !isSubmission(version))}
        legend="Opponents, each of which a submission must beat"
        takesUploads
      />
      <div className="fields">{game.seats.max === 1 ? SCORE_FIELDS : WINS_FIELDS}</div>
    </>
  );
}
