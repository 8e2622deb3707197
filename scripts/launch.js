import '../bin/compile-cache.js';
import { requireSupportedNode } from '../bin/node-version.js';

requireSupportedNode();
import('./set-up.js').then(() => import('../dist/ludus.js'));
