import { runAction } from './hosts/github/run.ts';

void runAction().then((status) => (process.exitCode = status));
