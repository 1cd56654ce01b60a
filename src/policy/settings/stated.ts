export interface ScopeRef {
  kind: 'admin' | 'user' | 'remote' | 'workspace' | 'folder';
  label: string;
  file?: string;
}

/** What one scope says of a setting. */
export interface Stated<T> {
  scope: ScopeRef;
  value: T;
}

export const isUsers = ({ scope }: Stated<unknown>) => scope.kind === 'user' || scope.kind === 'remote';
