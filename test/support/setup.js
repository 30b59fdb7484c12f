// Runs before each test file. Files share a process, so each leaves the environment as it found it.
import { replaceEnvironment } from './warm/environment.js';

const original = { ...process.env };
afterAll(() => replaceEnvironment(original));
