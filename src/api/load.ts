/** The SDK is large, so it loads with the first request. */
export const loadApi = () => import('./index');
