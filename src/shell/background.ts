import { randomBytes } from 'node:crypto';
import { advising } from '../base/errors';
import { Emitter } from '../base/emitter';

/** How many ended commands keep their last output for the model to fetch. */
const ENDED_KEPT = 20;
const RUNNING_LIMIT = 20;

export interface BackgroundCommand {
  command: string;
  /** Resolves with how it ended. It never rejects. */
  ended: Promise<string>;
  abort(reason: string): void;
  hasOutput(): boolean;
  /** What it has written since the last time. */
  takeOutput(): string;
}

/** A chat's commands that outlive a turn. */
export class BackgroundCommands {
  private readonly changed = new Emitter();
  /** Fires when a command starts or ends. */
  readonly onChange = this.changed.event;
  private readonly running = new Map<string, BackgroundCommand>();
  private readonly ended = new Map<string, BackgroundCommand & { status: string }>();

  /** Returns the id, which is random so that a chat from before a reload cannot reach another's command. */
  add(start: () => BackgroundCommand): string {
    if (this.running.size >= RUNNING_LIMIT)
      throw advising(`${RUNNING_LIMIT} background commands are running, which is the limit.`, 'Stop one first.');
    const [id, command] = [`bg-${randomBytes(4).toString('hex')}`, start()];
    this.running.set(id, command);
    void command.ended.then((status) => {
      this.running.delete(id);
      this.ended.set(id, { ...command, status });
      for (const old of [...this.ended.keys()].slice(0, -ENDED_KEPT)) this.ended.delete(old);
      this.changed.fire();
    });
    this.changed.fire();
    return id;
  }

  /** Those that are running. */
  list(): { id: string; command: string }[] {
    return [...this.running].map(([id, { command }]) => ({ id, command }));
  }

  /** `status` is there once it has ended. */
  get(id: string): (BackgroundCommand & { status?: string }) | undefined {
    return this.running.get(id) ?? this.ended.get(id);
  }

  /** Resolves when it has ended. */
  async stop(id: string, reason = 'The user stopped the command.'): Promise<void> {
    const command = this.running.get(id);
    command?.abort(reason);
    await command?.ended;
  }

  stopAll(reason: string): void {
    for (const command of this.running.values()) command.abort(reason);
  }

  dispose(): void {
    this.stopAll('The chat was closed.');
  }
}
