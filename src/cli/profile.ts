import type { Command } from 'commander';

export function addProfileCommand(program: Command): void {
  void program;
}
