import { resolveSettings } from '../../config/resolve.ts';
import type { CheckOptions } from '../../model/api.ts';
import { wasRendered } from '../../model/checked.ts';
import { mayLackValues } from '../../render/helm/errors.ts';
import { placedMessage } from '../../report/wording.ts';
import { discover } from '../../sources/discover.ts';
import { displayPath } from '../../support/paths.ts';
import { createContext } from '../run/context.ts';
import { checkSources } from '../run/sources.ts';

export interface SurveyedSource {
  name: string;
  /** Why it cannot be checked with its defaults. */
  needsValues?: string;
  /** Why it cannot be checked, where no values would help. */
  fault?: string;
  /** For a release: the folder of its cluster's entry point. */
  cluster?: string;
}

/** Finds the sources in the working directory, and tries whether each renders. No registry is asked. */
export async function survey(options: CheckOptions): Promise<SurveyedSource[]> {
  const settings = await resolveSettings({ ...options, paths: ['.'], fixes: false, explore: false });
  const { sources } = await discover({ ...settings, offline: true });
  const results = await checkSources(sources, createContext(settings, { lookUpImages: false }));
  return results.map(({ source: { kind, declared }, now: { name, checked, failures } }) => {
    const cluster = declared && displayPath(settings.cwd, declared.cluster);
    // A release has all the values that it will get.
    const fault = failures.find(({ message }) => declared ?? !mayLackValues(message));
    if (fault) return { name, cluster, fault: placedMessage(fault) };
    if (declared || kind !== 'chart' || wasRendered(checked)) return { name, cluster };
    return { name, needsValues: failures[0]?.message ?? 'Its defaults render no workload.' };
  });
}
