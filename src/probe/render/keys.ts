// Where a chart generates keys, Helm spends most of a render on them. A probe needs none that work.
import { actionsIn } from '../../render/helm/outline/actions.ts';
import { applySplices } from '../../support/yaml/edit/splices.ts';

/** Like a real key, it is long and has several lines. */
const KEY = String.raw`(repeat 500 "key\n")`;

/** Each takes the arguments of the function that it stands for. */
const STAND_INS: Record<string, string> = {
  genPrivateKey: `coalesce ${KEY}`,
  bcrypt: 'coalesce "hash"',
  htpasswd: 'printf "%s:hash%.0s"',
};
const CERTIFICATE = `coalesce (dict "Cert" ${KEY} "Key" ${KEY})`;

/** With all that take a key or a certificate, since those would refuse a stand-in. */
const COSTLY = /gen(?:CA|(?:Self)?SignedCert)(?:WithKey)?|buildCustomCert|genPrivateKey|bcrypt|htpasswd/;
const QUOTED_OR_COSTLY = new RegExp(
  String.raw`"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60|(?<![\w.$])(${COSTLY.source})\b`,
  'g',
);

/** The template with a stand-in for each such function. Every line keeps its number. */
export function withoutKeys(text: string): string {
  if (!COSTLY.test(text)) return text;
  const standIn = (whole: string, name?: string) => (name ? (STAND_INS[name] ?? CERTIFICATE) : whole);
  const splices = actionsIn(text).map(({ start, end, code }) => {
    const action = text.slice(start, end);
    return { start, end, text: code ? action.replace(QUOTED_OR_COSTLY, standIn) : action };
  });
  return applySplices(text, splices);
}
