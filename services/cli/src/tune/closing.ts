import { InputError, type Evaluation, type LudusApi } from '@ludus/contracts';

/** Either of a tuning and its comparison may have been deleted. */
async function ifStored(api: LudusApi, id: string | null | undefined) {
  if (!id) return undefined;
  return api.getEvaluation(id).catch((error: unknown) => {
    if (error instanceof InputError && error.refusal === 'not-found') return undefined;
    throw error;
  });
}

/** The comparison that a tuning ends with, once it has begun. */
export const closingOf = (api: LudusApi, { summary }: Evaluation) =>
  ifStored(api, summary.tuning?.comparison);

/** The tuning that a comparison ends, if any. */
export const tuningOf = (api: LudusApi, { spec }: Evaluation) =>
  ifStored(api, spec.kind === 'compare' ? spec.tuning : undefined);
