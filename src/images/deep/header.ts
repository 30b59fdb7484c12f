/** As much of a file as Linux reads to decide how to run it. */
export const HEADER_BYTES = 256;

/** What the start of a file says: a binary's CPU, or a script's interpreter with its arguments. */
export interface Header {
  arch?: string;
  interpreter?: string[];
}

const ELF_MAGIC = '\x7fELF';
const ELF = { class: 4, byteOrder: 5, machine: 18, length: 20 };

function archOf(head: Buffer): string {
  const isWide = head[ELF.class] === 2;
  const isLittle = head[ELF.byteOrder] === 1;
  const machine = isLittle ? head.readUInt16LE(ELF.machine) : head.readUInt16BE(ELF.machine);
  const arches: Record<number, string> = {
    3: '386',
    8: `mips${isWide ? '64' : ''}${isLittle ? 'le' : ''}`,
    21: isLittle ? 'ppc64le' : 'ppc64',
    22: 's390x',
    40: 'arm',
    62: 'amd64',
    183: 'arm64',
    243: 'riscv64',
    258: 'loong64',
  };
  return arches[machine] ?? `ELF machine ${machine}`;
}

/** Nothing for a file that Linux would not run. */
export function readHeader(head: Buffer): Header | undefined {
  const start = head.toString('latin1', 0, ELF_MAGIC.length);
  if (start === ELF_MAGIC && head.length >= ELF.length) return { arch: archOf(head) };
  if (!start.startsWith('#!')) return undefined;
  const [line = ''] = head.toString('utf8', 2, HEADER_BYTES).split('\n');
  return { interpreter: line.trim().split(/\s+/) };
}
