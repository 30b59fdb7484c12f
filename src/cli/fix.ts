import type { Command } from 'commander';

export function addFixCommand(program: Command): void {
  void program;
}
