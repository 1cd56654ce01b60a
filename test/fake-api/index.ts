export * from './builders';
export { asksForSummary } from './summary';
export { defaultModels, fakeModel, type FakeModel } from './models';
export type { FakeApiOptions, Unverified } from './options';
export type { ContentReply, Reply, Responder } from './reply';
export { startFakeApi, type FakeApi, type ReceivedRequest } from './server';
export type { Block, Citation, Message, MessagesBody, StreamEvent, Tool } from './wire';
export { resultCitation } from './search-result-rules';
