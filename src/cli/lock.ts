import type { Command } from 'commander';

export function addLockCommand(program: Command): void {
  void program;
}
