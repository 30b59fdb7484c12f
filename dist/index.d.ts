import type { CheckOptions, Matrix, Report } from './api.js';
export type * from './api.js';
/**
 * Checks charts and manifests against cluster profiles. A source that cannot be checked is listed in `failures`;
 * the promise rejects only when the options, a profile, the config, the lock or a policy cannot be used.
 */
export declare function check(options?: CheckOptions): Promise<Report>;
/** Tells which source runs on which profile, and with which values. It rejects where `check` does. */
export declare function matrix(options?: CheckOptions): Promise<Matrix>;
