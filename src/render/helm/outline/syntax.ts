// A Go template as a tree. It never refuses a text: Helm does that, in better words.
import { type Action, actionsIn } from './actions.ts';

export type Expression =
  | { is: 'constant'; value: unknown }
  | { is: 'dot' }
  | { is: 'variable'; name: string }
  | { is: 'field'; of: Expression; keys: string[] }
  /** A method is named as in `.Files.Get`. */
  | { is: 'call'; name: string; args: Expression[] };

/** What an action computes, and the variables that it declares or assigns. */
export interface Pipeline {
  value: Expression;
  variables: string[];
  assigns: boolean;
}

export interface Block {
  is: 'if' | 'with' | 'range';
  action: Action;
  pipeline: Pipeline;
  body: Node[];
  otherwise: Node[];
}

export type Node =
  Block | { is: 'text'; start: number; text: string } | { is: 'action'; action: Action; pipeline: Pipeline };

export interface ParsedTemplate {
  body: Node[];
  defines: Map<string, { body: Node[]; text: string }>;
}

const TOKEN = /"(?:\\.|[^"\\])*"|`[^`]*`|'(?:\\.|[^'\\])*'|\)(?:\.\w+)*|[(|]|[^\s()|"`]+/g;
const VARIABLES = /^(\$\w*)\s*(?:,\s*(\$\w*)\s*)?(:?=)/;
const KEYWORDS: Record<string, unknown> = { true: true, false: false, nil: undefined };
const DOT: Expression = { is: 'dot' };

function fieldOf(of: Expression, chain: string): Expression {
  const keys = chain.split('.').filter(Boolean);
  return keys.length > 0 ? { is: 'field', of, keys } : of;
}

const unescaped = (text: string) => text.replace(/\\(.)/g, (_, own: string) => (own === 'n' ? '\n' : own));

function operandOf(token: string): Expression {
  if (token.startsWith('`')) return { is: 'constant', value: token.slice(1, -1) };
  if (/^["']/.test(token)) return { is: 'constant', value: unescaped(token.slice(1, -1)) };
  if (/^-?\d/.test(token)) return { is: 'constant', value: Number(token) };
  if (Object.hasOwn(KEYWORDS, token)) return { is: 'constant', value: KEYWORDS[token] };
  if (token.startsWith('.')) return fieldOf(DOT, token);
  const variable = /^\$\w*/.exec(token)?.[0];
  if (variable) return fieldOf({ is: 'variable', name: variable }, token.slice(variable.length));
  return { is: 'call', name: token, args: [] };
}

function nameOf(head: Expression): string {
  return head.is === 'call' ? head.name : head.is === 'field' ? `.${head.keys.slice(-2).join('.')}` : '';
}

/** Takes tokens up to the closing bracket, and the keys that follow it. */
function expressionFrom(tokens: string[]): Expression {
  let piped: Expression[] = [];
  for (;;) {
    const operands: Expression[] = [];
    let token = tokens.shift();
    for (; token !== undefined && token !== '|' && !token.startsWith(')'); token = tokens.shift())
      operands.push(token === '(' ? expressionFrom(tokens) : operandOf(token));
    const [head = DOT, ...args] = [...operands, ...piped];
    const value: Expression = args.length > 0 ? { is: 'call', name: nameOf(head), args } : head;
    if (token !== '|') return fieldOf(value, token?.slice(1) ?? '');
    piped = [value];
  }
}

function pipelineOf(code: string): Pipeline {
  const [head = '', first, second, operator] = VARIABLES.exec(code.trim()) ?? [];
  const value = expressionFrom(code.trim().slice(head.length).match(TOKEN) ?? []);
  return { value, variables: [first ?? [], second ?? []].flat(), assigns: operator === '=' };
}

function blockOf(code: string, action: Action): Block | undefined {
  const is = /^(?:if|with|range)\b/.exec(code)?.[0] as Block['is'] | undefined;
  return is && { is, action, pipeline: pipelineOf(code.slice(is.length)), body: [], otherwise: [] };
}

export function parseTemplate(text: string): ParsedTemplate {
  const parsed: ParsedTemplate = { body: [], defines: new Map() };
  const open: { nodes: Node[]; block?: Block; close?: (end: number) => void }[] = [];
  const add = (node: Node) => (open.at(-1)?.nodes ?? parsed.body).push(node);
  let position = 0;
  const addTextUpTo = (end: number) => {
    const whole = text.slice(position, end);
    const kept = /\s-\}\}$/.test(text.slice(Math.max(0, position - 4), position)) ? whole.trimStart() : whole;
    const trimmed = /^\{\{-\s/.test(text.slice(end, end + 4)) ? kept.trimEnd() : kept;
    if (trimmed) add({ is: 'text', start: end - kept.length, text: trimmed });
  };

  for (const action of actionsIn(text)) {
    addTextUpTo(action.start);
    position = action.end;
    const { keyword, code } = action;
    const innermost = open.at(-1);
    const block = blockOf(code.replace(/^else\s*/, ''), action);
    if (keyword === 'end') open.pop()?.close?.(action.start);
    else if (keyword === 'define' || keyword === 'block') {
      const body: Node[] = [];
      const name = /["`]([^"`]*)/.exec(code)?.[1] ?? '';
      open.push({ nodes: body, close: (end) => parsed.defines.set(name, { body, text: text.slice(action.end, end) }) });
    } else if (keyword === 'else' && innermost?.block) {
      innermost.nodes = innermost.block.otherwise;
      if (block) {
        add(block);
        Object.assign(innermost, { block, nodes: block.body });
      }
    } else if (block) {
      add(block);
      open.push({ block, nodes: block.body });
    } else if (code) add({ is: 'action', action, pipeline: pipelineOf(code) });
  }
  addTextUpTo(text.length);
  return parsed;
}
