import * as runtime from '@open-policy-agent/opa-wasm';
import { sha256 } from '../../support/cache.ts';

// Its types promise named exports, but as an ES module it has most of them only on the default one.
const opa = (runtime as unknown as { default: typeof runtime }).default;

export const ENTRYPOINTS = {
  object: 'archlint/main/object_result',
  release: 'archlint/main/release_findings',
  source: 'archlint/main/source_findings',
  cluster: 'archlint/main/cluster_result',
};

/** Users' stored bundles may lack any other. */
const REQUIRED = [ENTRYPOINTS.object, ENTRYPOINTS.release, ENTRYPOINTS.source];

/** One loaded WASM module. */
export interface Engine {
  /** The entrypoint's value for each input, on the same data. */
  evaluate(entrypoint: keyof typeof ENTRYPOINTS, data: object, inputs: object[]): unknown[];
}

const PAGE_BYTES = 64 * 1024;

// In pages. A large start sets off V8's full garbage collection, which a short run feels.
const MEMORY = { initial: 128, maximum: 32768 };

/** Parsed and worked on, JSON takes up to this many times its size. Room that stays unused costs nothing. */
const EXPANSION = 64;

/** Left to itself, the module grows one page at a time, which takes seconds for a large input. */
function makeRoom(memory: WebAssembly.Memory, jsonBytes: number): void {
  const wanted = Math.min(Math.ceil((jsonBytes * EXPANSION) / PAGE_BYTES), MEMORY.maximum);
  const lacking = wanted - memory.buffer.byteLength / PAGE_BYTES;
  if (lacking > 0) memory.grow(lacking);
}

const utf8 = new TextEncoder();

/** The runtime refuses the escape that JSON.stringify writes for half a surrogate pair. */
function encode(json: string): ArrayBuffer {
  const wellFormed = json.includes('\\ud')
    ? json.replace(/\\(?:\\|(ud[89a-f][\da-f]{2}))/g, (whole, half) => (half ? '\ufffd' : whole))
    : json;
  return utf8.encode(wellFormed).buffer;
}

/** Most objects come out the same in each of a chart's renders, so this many answers are kept. */
const KEPT_ANSWERS = 1000;

export function loadEngine(wasm: Uint8Array): Engine {
  // The asynchronous loader mentions Response, which makes Node load all of fetch.
  const policy = opa.loadPolicySync(wasm, MEMORY);
  for (const name of REQUIRED) {
    if (!Object.hasOwn(policy.entrypoints as object, name)) throw new Error(`it lacks the entrypoint ${name}`);
  }
  let loaded = '';
  function ask(entrypoint: string, data: string, input: string): unknown {
    makeRoom(policy.mem, data.length + input.length);
    if (data !== loaded) policy.setData(encode(data));
    loaded = data;
    const [answer] = policy.evaluate(encode(input), entrypoint) as { result: unknown }[];
    if (!answer) throw new Error(`${entrypoint} is undefined`);
    return answer.result;
  }

  const answers = new Map<string, unknown>();
  return {
    evaluate(entrypoint, data, inputs) {
      const dataJson = JSON.stringify(data);
      const scope = entrypoint + sha256(dataJson);
      return inputs.map((input) => {
        const json = JSON.stringify(input);
        const key = sha256(scope + json);
        if (answers.size > KEPT_ANSWERS) answers.clear();
        if (!answers.has(key)) answers.set(key, ask(ENTRYPOINTS[entrypoint], dataJson, json));
        return structuredClone(answers.get(key));
      });
    },
  };
}
