/** The SDK is a third of the host's code, so it loads with the first request. */
export const loadApi = () => import('./index');
