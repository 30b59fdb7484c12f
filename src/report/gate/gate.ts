// The one judge of what may leave a source's files. docs/architecture.md says what passes it.
import path from 'node:path';
import { intersection, memoize, uniq } from 'es-toolkit';
import { objectsOf, type Rendered, workloadsIn } from '../../model/analysis.ts';
import {
  factsOf,
  givenPlacementOf,
  givenValuesOf,
  isChartsOwn,
  isInChart,
  privateValuesOf,
} from '../../model/private-values.ts';
import { variantOf } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { allImagesOf } from '../../model/workload.ts';
import { once } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { HIDDEN, holdsWord, isSecretKey, maskOf, type PrivateValue, valuesIn } from '../../support/mask.ts';
import { linesIn } from '../../support/text.ts';
import { readLine, type Scalar } from './scalars.ts';

type GateSettings = Pick<Settings, 'rules' | 'profiles'>;

/** Keys whose values say what a line declares. */
const NAMING_KEY = /^(?:apiVersion|kind|name|namespace|chart|path|version|image|repository|tag|new(?:Name|Tag)|op)$/;

/** What the gate knows of a source. Each part is worked out on first use, which a clean run is spared. */
function knowledgeOf({ source, renderings }: Pick<Rendered, 'source' | 'renderings'>, settings: GateSettings) {
  const versions = renderings.flatMap((own) => [own, own.previous ?? [], own.uncompared ?? []].flat());
  const releases = uniq([...source.releases, ...versions.flatMap(({ release }) => release ?? [])]);
  const chartReleases = releases.filter((release) => release.kind === 'chart');
  const trees = uniq(chartReleases.map(({ chart }) => chart));
  const objects = () => renderings.flatMap((own) => [...objectsOf(own), ...(own.previous?.objects ?? [])]);
  const given = once(() => chartReleases.filter((release) => !release.variant).flatMap(givenValuesOf));
  const values = once(() => [...given(), ...objects().flatMap(privateValuesOf)]);
  const facts = once(() =>
    uniq([
      source.name,
      ...releases.flatMap((release) => [release.scenario, ...(variantOf(release)?.placeholders ?? [])]),
      ...chartReleases.flatMap(givenPlacementOf),
      ...objects().flatMap(({ object }) => factsOf(object)),
      ...workloadsIn(renderings)
        .flatMap(allImagesOf)
        .map(({ reference }) => reference),
    ]).join('\n'),
  );
  // A value such as `cluster` must not cut holes in our own sentences.
  const ownWords = once(() => JSON.stringify([settings.rules, settings.profiles]).replaceAll('\\n', ' '));
  const ownFiles = once(() => {
    const valueFiles = source.scenarios.flatMap((scenario) => scenario.valueFiles);
    const files = trees.flatMap(({ charts }) => charts.flatMap((chart) => [...chart.files]));
    const own = files.flatMap(([name, file]) => (isChartsOwn(name) && file.path) || []);
    return new Set(own.filter((file) => !valueFiles.includes(file)));
  });
  return {
    mask: once(() => maskOf(values())),
    privateTexts: once(() => new Set(values().map(({ text }) => text))),
    isFact: memoize((word: string) => holdsWord(facts(), word)),
    isOwnWord: memoize((word: string) => holdsWord(ownWords(), word)),
    isInChart: memoize((word: string) => trees.some((tree) => isInChart(tree, word))),
    isOwnFile: (file: string) => ownFiles().has(path.resolve(source.files.cwd, file)),
    linesOf: memoize((file: string) => {
      const whole = path.resolve(source.files.cwd, file);
      return linesIn(orNothing(() => source.files.forNamed(whole).text(whole)));
    }),
  };
}

/** Fields that hold whatever a user likes. A finding about what lies above them is not about them. */
const isFreeForm = (key: string) => /^(?:env|args|command|annotations|data|stringData|values)$/.test(key);

/** `secretName` and `existingSecret` only name one. */
const isPassword = ({ key }: Scalar) => isSecretKey(key) && !/Name$|^existing/.test(key);

export class Gate {
  private constructor(
    private readonly known: ReturnType<typeof knowledgeOf>,
    private readonly atFault = '',
  ) {}

  static of(analysis: Pick<Rendered, 'source' | 'renderings'>, settings: GateSettings): Gate {
    return new Gate(knowledgeOf(analysis, settings));
  }

  /** The gate for a finding about these values, which it may quote unless they are secrets. */
  about(values: unknown[]): Gate {
    const texts = valuesIn(values, false, isFreeForm).map(({ text }) => text);
    return new Gate(this.known, texts.join('\n'));
  }

  /** Whether the file is a template or the like, which every user of the chart has. */
  isOwnFile(file: string): boolean {
    return this.known.isOwnFile(file);
  }

  linesOf(file: string): string[] {
    return this.known.linesOf(file);
  }

  /** The text with private values hidden. */
  text(text: string): string {
    const { mask, isFact, isOwnWord, isInChart } = this.known;
    // A Secret that holds a user name, such as `postgres`, must not hide the chart's key of that name.
    const spares = ({ text: word, isSecret }: PrivateValue) =>
      isFact(word) ||
      isOwnWord(word) ||
      (isSecret ? isInChart(`${word}:`) : holdsWord(this.atFault, word) || isInChart(word));
    return text && mask()(text, spares);
  }

  /** The same, for every text in plain data. */
  data<Data>(data: Data): Data {
    if (data === undefined) return data;
    const hide = (key: string, value: unknown) =>
      typeof value === 'string' && key !== 'file' && key !== 'source' ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data), hide) as Data;
  }

  /** A line as an excerpt may show it. Outside a chart, a value is shown only if it is harmless, or is `said` already. */
  line(file: string, line: string, said = ''): string {
    const isOwn = this.isOwnFile(file);
    const isHidden = (one: Scalar) =>
      isOwn ? isPassword(one) && !line.includes('{{') : !this.isHarmless(one) && !holdsWord(said, one.text);
    const hidden = readLine(line).scalars.filter(isHidden);
    if (hidden.length === 0) return this.text(line);
    const code = line.slice(0, line.length - readLine(line).comment.length).trimEnd();
    return this.text(
      hidden.reduceRight((rest, { start, end }) => rest.slice(0, start) + HIDDEN + rest.slice(end), code),
    );
  }

  /** Whether a line that a change leaves as it is may be repeated, to say where the change goes. */
  mayRepeat(file: string, line: string): boolean {
    return this.line(file, line) === line && (this.isOwnFile(file) || readLine(line).comment === '');
  }

  /** Whether lines that change may be shown as they are. In flow style, other values share them. */
  mayShowChange(file: string, before: string[], after: string[]): boolean {
    if ([...before, ...after].some((line) => this.text(line) !== line)) return false;
    if (this.isOwnFile(file)) return before.every((line) => this.line(file, line) === line);
    if (intersection(before, after).some((line) => !this.mayRepeat(file, line))) return false;
    const scalarsIn = (lines: string[]) => lines.flatMap((line) => readLine(line).scalars);
    const kept = new Set(scalarsIn(after).map(({ text }) => text));
    const isPrivate = (one: Scalar) => isPassword(one) || this.known.privateTexts().has(one.text);
    return !scalarsIn(before).some((one) => kept.has(one.text) && isPrivate(one) && !this.isHarmless(one));
  }

  private isHarmless(scalar: Scalar): boolean {
    const { text, key } = scalar;
    if (isPassword(scalar)) return false;
    if (this.known.isFact(text) || holdsWord(this.atFault, text)) return true;
    return NAMING_KEY.test(key) && !this.known.privateTexts().has(text);
  }
}
