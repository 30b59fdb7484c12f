import { howToRaise, type Limits, MIB } from '../../support/limits.ts';
import { LookupFailure } from '../../support/network/failure.ts';

/** How much larger than the download limit a layer may be once unpacked. */
const UNPACKED_FACTOR = 8;

/** What reading one build may spend. Each method throws once its bound is passed. */
export class Budget {
  readonly #limits: Limits;
  readonly #deadline: number;
  #downloaded = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#deadline = Date.now() + limits['deep-seconds'] * 1000;
  }

  download(bytes: number): void {
    this.#checkSize((this.#downloaded += bytes));
  }

  checkUnpacked(bytes: number): void {
    this.#checkSize(bytes / UNPACKED_FACTOR);
  }

  checkTime(): void {
    if (Date.now() > this.#deadline) throw this.#exceeded('deep-seconds', 'reading its layers takes too long');
  }

  #checkSize(bytes: number): void {
    if (bytes > this.#limits['deep-mib'] * MIB) throw this.#exceeded('deep-mib', 'its layers are too large');
  }

  #exceeded(limit: keyof Limits, trouble: string): LookupFailure {
    return new LookupFailure(`${trouble}. ${howToRaise(limit, this.#limits).replace(/\.$/, '')}`);
  }
}
