import { signal } from '@preact/signals';
import type { DataSentPageMessage, DataSentView } from '../../data-sent-protocol';
import { vscode } from '../host';

export const view = signal<DataSentView | undefined>(undefined);

/** The request that a link has led to. */
export const sought = signal<{ number: number } | undefined>(undefined);

export function send(message: DataSentPageMessage): void {
  vscode.postMessage(message);
}

export function goToRequest(number: number): void {
  sought.value = { number };
  send({ type: 'requests', wanted: { number } });
}
