export { type Counterparts, pairObjects } from '../analysis/identity.ts';
