import type { ChartTree, Values } from '../../model/chart.ts';
import type { RenderedObject } from '../../model/source.ts';
import type { KeyPath } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import type { Counterparts } from '../counterparts.ts';
import type { Probe } from '../runner.ts';

/** A field of a rendered object. */
export interface Target {
  rendered: RenderedObject;
  path: KeyPath;
}

/** One render of a chart, with the means to render it again changed. */
export interface ChartProbe {
  tree: ChartTree;
  /** Read on first use. */
  values: () => Values;
  probe: (probe: Probe) => Promise<Counterparts | undefined>;
}

/** A link from a value to a rendered field, proven by a render. */
export interface ValueLink {
  /** Keys into the object. */
  path: KeyPath;
  /** Keys among the top chart's values. */
  valuePath: KeyPath;
  /**
   * `whole`: the field is that value, scalar or not. `part`: the value is a piece of its text, or the reverse.
   * `switch`: the value turns the field on. `key`: the value is the field's name.
   * `unset`: the field would be that value, but holds the template's default while the value is absent or empty.
   */
  how: 'whole' | 'part' | 'switch' | 'key' | 'unset';
  /** Where the value is a text of several lines: the one that feeds the field, from 0. */
  lineInValue?: number;
}

/** Where a diagnostic's field came from. */
export interface Origin {
  /** The template line that renders the field, or its nearest parent. */
  template?: Place;
  /** What feeds the diagnostic's `path` and its remedies' paths, and the scalars below them. */
  links: ValueLink[];
}

export interface Located {
  /** The line to edit. */
  place?: Place;
  related?: (Place & { message: string })[];
  origin?: Origin;
}
