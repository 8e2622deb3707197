import module from 'node:module';
import { fileURLToPath } from 'node:url';

// From Node 22 on. Not in its default place, a folder under /tmp that another user could have made.
module.enableCompileCache?.(
  fileURLToPath(new URL('../node_modules/.cache/ludus', import.meta.url)),
);
