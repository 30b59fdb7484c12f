import type { Level } from '../model/api.ts';

const CODES = { bold: '1', dim: '2', red: '31', green: '32', yellow: '33', blue: '34', cyan: '36' };

export type Style = keyof typeof CODES;
export type Paint = (text: string, ...styles: Style[]) => string;

export const LEVEL_STYLES: Record<Level, Style> = { error: 'red', warning: 'yellow', notice: 'cyan' };

// util.styleText came only with Node 20.12, and later versions decide for themselves whether to colour.
export function painter(color: boolean): Paint {
  if (!color) return (text) => text;
  return (text, ...styles) =>
    styles.length > 0 ? `\x1b[${styles.map((style) => CODES[style]).join(';')}m${text}\x1b[0m` : text;
}
