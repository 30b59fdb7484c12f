import { runAction } from './github/run.ts';

void runAction().then((status) => (process.exitCode = status));
