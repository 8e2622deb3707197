// The bundler runs this first in every page. The pages' content policy forbids `eval`, which zod would try.

import { config } from 'zod';

config({ jitless: true });
