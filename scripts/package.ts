// Usage: npm run package [-- --target=darwin-arm64]
import { parseArgs } from 'node:util';
import { PROJECT } from '../test/rig/project';
import { buildVsix } from './vsix';

const { target } = parseArgs({ options: { target: { type: 'string' } } }).values;
await buildVsix(PROJECT, target);
