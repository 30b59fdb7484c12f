/** The gaps between requests, widened with each 429. ECR Public allows one anonymous pull a second. */
const GAPS_MS = [0, 300, 1100, 2200];
/** After this many replies in a row, the next narrower gap is tried. */
const REPLIES_TO_SPEED_UP = 10;
/** How long one host may make a run wait: without serving anything, and in all. */
const FRUITLESS_MS = 15_000;
const TOTAL_MS = 300_000;

/** When the next request may go to a host. One that limits the rate is asked slowly, for as long as it keeps serving. */
export class Pace {
  #step = 0;
  /** Requests that were already under way say nothing of a gap that was widened since. */
  #round = 0;
  #nextAt = 0;
  #servedInARow = 0;
  #throttledInARow = 0;
  #fruitlessMs = 0;
  #totalMs = 0;

  waitMs(): number {
    return this.#nextAt - Date.now();
  }

  /** Claims the turn, and gives the round to pass to `throttled`. */
  take(): number {
    this.pause(0);
    return this.#round;
  }

  served(): void {
    this.#throttledInARow = 0;
    this.#fruitlessMs = 0;
    if (++this.#servedInARow % REPLIES_TO_SPEED_UP === 0) this.#step = Math.max(0, this.#step - 1);
  }

  /** False once even the widest gap has not helped. */
  throttled(round: number): boolean {
    if (round !== this.#round) return true;
    this.#round++;
    this.#servedInARow = 0;
    this.#step = Math.min(this.#step + 1, GAPS_MS.length - 1);
    return ++this.#throttledInARow < GAPS_MS.length;
  }

  /** Holds all requests back for this long, or for the gap. False if the host has been waited for enough. */
  pause(askedMs: number): boolean {
    const now = Date.now();
    const until = now + Math.max(askedMs, GAPS_MS[this.#step] ?? 0);
    const added = Math.max(0, until - Math.max(this.#nextAt, now));
    this.#fruitlessMs += added;
    this.#totalMs += added;
    if (this.#fruitlessMs > FRUITLESS_MS || this.#totalMs > TOTAL_MS) return false;
    this.#nextAt = Math.max(this.#nextAt, until);
    return true;
  }
}
