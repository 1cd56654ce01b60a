/** A button on a notice that leads to the fix. */
export type Remedy =
  | 'setApiKey'
  | 'chooseProvider'
  | 'setWorkspaceId'
  | 'setAliases'
  | 'openSettings'
  | 'showLog'
  | 'newChat'
  | 'showPolicy'
  | 'showInstructions'
  | 'allowHttp'
  | 'selectModel'
  | 'compactChat'
  | 'exportChat'
  | 'checkConnection'
  | 'setPrices';

export interface Notice {
  level: 'info' | 'warning' | 'error';
  text: string;
  remedy?: Remedy;
}
