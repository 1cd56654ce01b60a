import type { Log } from '../log/log';
import { summarizePolicy } from '../policy/explain/summary';
import { Confinement } from '../shell/confine/confinement';
import type { HostQuestions } from './host-questions';
import type { ChatServices, SendingChat } from './services';

/** Confines a chat's commands under its policy, asks in that chat, and records connections under its id. */
export function confinementFor(chat: SendingChat & { log: Log; services: ChatServices }, hosts: HostQuestions) {
  const { services } = chat;
  return new Confinement({
    roots: () => services.workspace.roots(),
    editorStorage: () => services.editorStorage,
    policy: () => chat.policy,
    ask: (request, ended) => hosts.ask({ ...request, command: chat.log.redact(request.command) }, ended),
    record(connection) {
      const sender = { chat: chat.folder.id, entries: chat.log.entries.length };
      services.ledger.recordConnection({
        via: 'command',
        ...sender,
        ...connection,
        policy: summarizePolicy(chat.policy),
      });
    },
  });
}
