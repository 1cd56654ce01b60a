/** A window that only shows its chats has no need of this code, so it loads on first use. */
export const loadTurnCode = () => import('./index');
