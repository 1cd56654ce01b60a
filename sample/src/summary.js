import { readLegs } from './legs.js';

export function summarize(text) {
  const legs = readLegs(text);
  const total = legs.reduce((sum, leg) => sum + leg.km, 0);
  return `${legs.length} legs, ${total} km`;
}
