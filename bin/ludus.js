#!/usr/bin/env node
import './compile-cache.js';
import { requireSupportedNode } from './node-version.js';

requireSupportedNode();
// Only now, since an old Node could not even parse the bundle.
import('../dist/ludus.js');
