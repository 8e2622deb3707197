import type { EvaluationSpec } from '@ludus/contracts';
import { comparing } from './comparison/steering.ts';
import { laddering } from './ladder/steering.ts';
import type { Steering } from '../scheduling/kind.ts';
import { tuning } from './tuning/steering.ts';

const STEERINGS: { [Kind in EvaluationSpec['kind']]?: Steering<Kind> } = {
  compare: comparing,
  ladder: laddering,
  tune: tuning,
};

/** It must be given only evaluations of this spec's kind. */
export const steeringOf = ({ kind }: EvaluationSpec) => STEERINGS[kind] as Steering | undefined;
