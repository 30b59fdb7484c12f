#!/usr/bin/env node
import { main } from './hosts/cli/main.ts';

void main(process.argv.slice(2));
