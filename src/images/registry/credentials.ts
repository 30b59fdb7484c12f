import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod/mini';
import { DOCKER_HUB, normaliseRegistry } from '../../model/image.ts';
import { MIB } from '../../support/limits.ts';
import { runProgram } from '../../support/process.ts';
import { announceSecret } from '../../support/secrets.ts';
import { findOnPath } from '../../support/tools/find.ts';
import { readJson } from './exchange.ts';

/** What Docker holds for one registry. Empty when it holds nothing. */
export interface Login {
  /** `user:password` in base64. */
  basic?: string;
  /** Exchanged for bearer tokens. */
  identityToken?: string;
  /** A bearer token that is ready for use. */
  registryToken?: string;
  /** Why a login that may exist could not be read. */
  trouble?: string;
}

const HUB_SERVER = 'https://index.docker.io/v1/';
const HELPER_BOUNDS = { timeoutSeconds: 20, maxOutputBytes: MIB, mayPrompt: true };

const text = z.nullish(z.string());
const authSchema = z.object({ auth: text, username: text, password: text, identitytoken: text, registrytoken: text });
const configSchema = z.object({
  auths: z.nullish(z.record(z.string(), authSchema)),
  credHelpers: z.nullish(z.record(z.string(), z.string())),
  credsStore: text,
});
const helperSchema = z.object({ Username: z.string(), Secret: z.string() });

/** Keys may carry a scheme or a path. */
function entryFor<Entry>(entries: Record<string, Entry> | null | undefined, registry: string): Entry | undefined {
  const hostOf = (key: string) => normaliseRegistry(key.replace(/^\w+:\/\/|\/.*/g, ''));
  const matches = Object.entries(entries ?? {}).filter(([key]) => hostOf(key) === registry);
  return (matches.find(([key]) => key === registry) ?? matches[0])?.[1];
}

function loginOf(entry: z.infer<typeof authSchema> | undefined): Login | undefined {
  const { auth, username, password, identitytoken, registrytoken } = entry ?? {};
  const pair = auth ? Buffer.from(auth, 'base64').toString() : password && `${username ?? ''}:${password}`;
  const login = {
    basic: pair ? Buffer.from(pair).toString('base64') : undefined,
    identityToken: identitytoken || undefined,
    registryToken: registrytoken || undefined,
  };
  [...Object.values(login), pair?.slice(pair.indexOf(':') + 1)].forEach(announceSecret);
  return Object.values(login).some(Boolean) ? login : undefined;
}

async function askHelper(name: string, registry: string): Promise<Login | undefined> {
  if (!/^[\w.-]+$/.test(name)) return { trouble: "Docker's config.json names no valid credential helper" };
  const program = `docker-credential-${name}`;
  const input = registry === DOCKER_HUB ? HUB_SERVER : registry;
  const file = findOnPath(program);
  const result = file && (await runProgram(file, ['get'], { input, ...HELPER_BOUNDS }).catch(() => undefined));
  if (!result) return { trouble: `${program} is not on PATH` };
  const answer = result.ok ? readJson(result.stdout, helperSchema) : undefined;
  if (answer?.Username === '<token>') return loginOf({ identitytoken: answer.Secret });
  if (answer) return loginOf({ username: answer.Username, password: answer.Secret });
  const holdsNone = /credentials not found/i.test(result.stdout.toString() + result.stderr);
  return holdsNone ? undefined : { trouble: `${program} failed` };
}

async function loginInFile(registry: string): Promise<Login | undefined> {
  const file = path.join(process.env.DOCKER_CONFIG || path.join(homedir(), '.docker'), 'config.json');
  const json = await readFile(file).catch(() => undefined);
  if (!json?.length) return undefined;
  const config = readJson(json, configSchema);
  if (!config) return { trouble: "Docker's config.json is malformed" };
  const helper = entryFor(config.credHelpers, registry) ?? config.credsStore;
  const stored = helper ? await askHelper(helper, registry) : undefined;
  return stored && !stored.trouble ? stored : (loginOf(entryFor(config.auths, registry)) ?? stored);
}

/** Looks where Docker does: DOCKER_AUTH_CONFIG, then config.json's helper for the host, its store, and its `auths`. */
export async function findLogin(registry: string): Promise<Login> {
  const inEnvironment = readJson(process.env.DOCKER_AUTH_CONFIG, configSchema);
  return loginOf(entryFor(inEnvironment?.auths, registry)) ?? (await loginInFile(registry)) ?? {};
}
