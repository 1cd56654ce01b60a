// What must hold of a chat's subagents. Each has a witness of its own.
import assert from 'node:assert/strict';
import type { Log } from '../../src/log/log';
import type { MessagesBody } from '../fake-api';
import { Witness, type Settings } from './witness';

/** The one tool of the schedules that a subagent is given. */
export const CHILD_TOOL = 'list_files';

export const isChild = (body: MessagesBody) => JSON.stringify(body.system).includes('research subagent');

export class Children {
  readonly #witnesses = new Map<string, Witness>();
  readonly #faults: string[] = [];

  get count(): number {
    return this.#witnesses.size;
  }

  request(json: string, id: string, settings: Settings, parent: Log): void {
    const clientTools = JSON.parse(json).tools.filter((tool) => tool.input_schema);
    if (clientTools.some(({ name }) => name !== CHILD_TOOL)) this.#faults.push('a subagent could do more than read');
    if (parent.entries.some((entry) => entry.type === 'result' && entry.id === id))
      this.#faults.push('a subagent sent a request after it had answered');
    if (!this.#witnesses.has(id)) this.#witnesses.set(id, new Witness());
    this.#witnesses.get(id).request(json, settings, parent.subagent(id).entries);
  }

  check(): void {
    assert.deepEqual([...this.#faults, ...[...this.#witnesses.values()].flatMap(({ faults }) => faults)], []);
  }
}
