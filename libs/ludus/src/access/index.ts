export type { AccessRules, Audience } from './caller.ts';
export { Callers, type Backend, type CallerApi } from './callers.ts';
export type { FoundSubmission } from './judgings.ts';
