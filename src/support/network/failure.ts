/** Why something about an image could not be learnt. The message is ours: it quotes no reply and no credential. */
export class LookupFailure extends Error {}
