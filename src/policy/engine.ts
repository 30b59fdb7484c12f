import * as runtime from '@open-policy-agent/opa-wasm';

// Its types promise named exports, but as an ES module it has most of them only on the default one.
const opa = (runtime as unknown as { default: typeof runtime }).default;

export const ENTRYPOINTS = {
  object: 'archlint/main/object_result',
  release: 'archlint/main/release_findings',
  source: 'archlint/main/source_findings',
};

/** One loaded WASM module. */
export interface Engine {
  /** The entrypoint's value for each input, on the same data. */
  evaluate(entrypoint: keyof typeof ENTRYPOINTS, data: object, inputs: object[]): unknown[];
}

// Pages of 64 KiB. Untouched pages cost nothing, while growing page by page is slow.
const MEMORY = { initial: 2048, maximum: 32768 };

/** The runtime refuses the escape that JSON.stringify writes for half a surrogate pair. */
function encode(value: object): ArrayBuffer {
  const json = JSON.stringify(value);
  const wellFormed = json.replace(/\\(?:\\|(ud[89a-f][\da-f]{2}))/g, (whole, half) => (half ? '\ufffd' : whole));
  return new TextEncoder().encode(wellFormed).buffer;
}

export function loadEngine(wasm: Uint8Array): Engine {
  // The asynchronous loader mentions Response, which makes Node load all of fetch.
  const policy = opa.loadPolicySync(wasm, MEMORY);
  for (const name of Object.values(ENTRYPOINTS)) {
    if (!Object.hasOwn(policy.entrypoints as object, name)) throw new Error(`it lacks the entrypoint ${name}`);
  }
  let loadedData: object | undefined;
  return {
    evaluate(entrypoint, data, inputs) {
      if (data !== loadedData) policy.setData(encode(data));
      loadedData = data;
      return inputs.map((input) => {
        const [answer] = policy.evaluate(encode(input), ENTRYPOINTS[entrypoint]) as { result: unknown }[];
        if (!answer) throw new Error(`${ENTRYPOINTS[entrypoint]} is undefined`);
        return answer.result;
      });
    },
  };
}
