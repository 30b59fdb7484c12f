import type { Detected } from '../model/analysis.ts';
import type { RelatedLocation } from '../model/api.ts';
import type { PoolLines, Profile } from '../model/profile.ts';

const MOST_POOLS = 3;

function aspectOf(rule: string): keyof PoolLines {
  if (/arch|^image-|^spawned-/.test(rule)) return 'arch';
  if (/taint|^daemonset-gap$/.test(rule)) return 'taints';
  return /selector|topology/.test(rule) ? 'labels' : 'nodes';
}

/** Where a file that serves as the profile declares the pools that a result names. That may be the line that changed. */
export function poolsRelatedTo({ rule, message, details }: Detected, { poolLines = {} }: Profile): RelatedLocation[] {
  const aspect = aspectOf(rule);
  const isNamed = (pool: string) =>
    details.some((line) => [' (', ':', ' in zone '].some((after) => line.startsWith(pool + after))) ||
    (aspect === 'arch' && [message, ...details].some((line) => line.split(/[\s,;:()]+|\.(?:\s|$)/).includes(pool)));
  return Object.entries(poolLines)
    .filter(([pool]) => isNamed(pool))
    .slice(0, MOST_POOLS)
    .map(([pool, lines]) => ({ ...lines[aspect], message: `the pool ${pool} is declared here` }));
}
