import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readLegs } from '../src/legs.js';
import { summarize } from '../src/summary.js';

const hike = `from,to,km
Trailhead,Lake,12
Lake,Pass,8
Pass,Hut,5`;

test('names each leg', () => {
  assert.equal(readLegs(hike)[0].name, 'Trailhead to Lake');
});

test('adds up the distance', () => {
  assert.equal(summarize(hike), '3 legs, 25 km');
});
