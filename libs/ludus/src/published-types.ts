// The build writes each of these out in full, so that they need no other package's types.

import type * as z from 'zod';
import type { CompareFields, GateFields, JudgeFields, RunFields, TuneFields } from './requests.ts';

export type { CompareResult, JudgeResult, RunResult, TuneResult } from './evaluations/documents.ts';
export type { GateResult } from './evaluations/gate.ts';
export type { CallOptions, OpenOptions, Progress } from './requests.ts';

export type RunRequest = z.input<typeof RunFields>;
export type CompareRequest = z.input<typeof CompareFields>;
export type GateRequest = z.input<typeof GateFields>;
export type JudgeRequest = z.input<typeof JudgeFields>;
export type TuneRequest = z.input<typeof TuneFields>;
