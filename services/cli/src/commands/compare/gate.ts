import type { GateFields } from '@ludus/ludus/requests';
import { withLudus } from '../../flags.ts';
import { EXIT, printEither } from '../../terminal.ts';
import { comparisonLines } from '../../views/comparison.ts';

export const gate = withLudus<GateFields>(async (ludus, input, library) => {
  const outcome = await library.gate(ludus, input);
  const { passed, report, cutShort } = outcome;
  const document = library.gateDocument(outcome, input);
  if (!report) {
    const same = `${input.candidate} is the same as ${input.baseline}`;
    printEither(input, document, `The gate passes: ${same}, so no match was played.`);
    return;
  }
  const ending = `The gate ${passed ? 'passes' : 'fails'}.`;
  printEither(input, document, ...comparisonLines(report, input), '', ending);
  await library.wrapUp(ludus, report);
  if (cutShort) process.exitCode = EXIT.interrupted;
  else if (!passed)
    process.exitCode = document.verdict === 'inconclusive' ? EXIT.undecided : EXIT.no;
});
