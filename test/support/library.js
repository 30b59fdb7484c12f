// The built library. It runs in the workers that run the command, so that V8 compiles the product in fewer processes.
import { callLibrary } from './warm/run.js';

export const check = (options) => callLibrary('check', options);
export const matrix = (options) => callLibrary('matrix', options);
