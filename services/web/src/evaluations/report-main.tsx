// The script of `ludus report --html`.

import { embedded, showStandalone } from '../ui/standalone.tsx';
import { EvaluationView, type Report } from './view.tsx';

showStandalone(<EvaluationView {...(embedded() as Report)} />);
