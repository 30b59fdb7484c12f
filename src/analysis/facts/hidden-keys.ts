import type { SourceFacts } from '../../model/policy-input.ts';
import type { ChartRelease, OpenSource } from '../../model/release.ts';
import { distinct } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { hasInvisible, hiddenKeysIn } from '../../support/yaml/invisible.ts';
import { documentsOf, type YamlPlace } from '../../support/yaml/place.ts';

/** Only a text that holds an unseen character is parsed, so a clean run is spared that. */
function suspectDocuments({ chart, given }: ChartRelease): YamlPlace[] {
  const own = chart.charts
    .flatMap(({ files }) => ['Chart.yaml', 'values.yaml'].flatMap((name) => files.get(name) ?? []))
    .filter(({ path, text }) => path !== undefined && hasInvisible(text()))
    .flatMap(({ path, text }) => documentsOf({ path, text: text() }));
  const layers = given.filter(({ text }) => hasInvisible(text())).flatMap((values) => values.layers());
  return [...own, ...layers.flatMap(({ at }) => at ?? [])];
}

/** The keys in a chart's values and its Chart.yaml that are not what they look like, and that Helm takes in silence. */
export function hiddenKeysOf({ releases, files }: OpenSource): SourceFacts['hiddenKeys'] {
  try {
    const documents = releases.flatMap((release) => (release.kind === 'chart' ? suspectDocuments(release) : []));
    return distinct(
      documents.flatMap((top) =>
        hiddenKeysIn(top.value).map((key) => ({
          ...key,
          file: top.file && files.name(top.file),
          line: top.at(...key.path).line(),
        })),
      ),
    );
  } catch (error) {
    return logLoss('the search for unseen characters', error);
  }
}
